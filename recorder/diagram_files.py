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

    def of(self, svg: str) -> bytes:
        return svg.encode() if self is FileType.SVG else resvg_py.svg_to_bytes(svg, dpi=DOTS_PER_INCH)
