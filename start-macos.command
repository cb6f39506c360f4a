#!/bin/sh
# Starts winkeye on a Mac. Double-click it.
exec sh "$(dirname "$0")/launcher/start.sh" "$@"
