"""The server's time: seconds since 1970 when it started, and steady from then on whatever the system clock does."""

import time

_OFFSET_S = time.time() - time.monotonic()


def server_time_s() -> float:
    return _OFFSET_S + time.monotonic()
