"""A static site, made of the server's own pages and of files in place of its replies."""

from winkeye.api.publishing.publisher import keep_published, publish

__all__ = ["keep_published", "publish"]
