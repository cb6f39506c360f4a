"""A diagram as a file."""

from enum import StrEnum

import resvg_py

# What journals ask of line drawings.
DOTS_PER_INCH = 600


class FileType(StrEnum):
    SVG = "svg"
    PNG = "png"

    @property
    def media_type(self) -> str:
        return "image/svg+xml" if self is FileType.SVG else "image/png"


def png_of(svg: str) -> bytes:
    """For the pool of workers: resvg holds Python's lock throughout, which would stop the whole server."""
    return resvg_py.svg_to_bytes(svg, dpi=DOTS_PER_INCH)
