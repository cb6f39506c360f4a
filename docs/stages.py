"""Remakes the pictures in reading.md: python -m docs.stages"""

import re
from dataclasses import replace
from pathlib import Path

from winkeye.vision.draw.marked_up import jpeg
from winkeye.vision.draw.stages import stages
from winkeye.vision.pipeline import read_photo

DOCS = Path(__file__).parent
PHOTO = DOCS.parent / "sample_images" / "club-set.jpg"
_LONGEST_PX = 1200
_MOST_ROWS = 800


def main() -> None:
    wanted = re.findall(r"images/stage-(.*)\.jpg", (DOCS / "reading.md").read_text(encoding="utf-8"))
    photo = read_photo(PHOTO, PHOTO.name)
    # The last piles are drawn first, and only the top rows are kept. Lone winks would show nothing of the method.
    piles = tuple(sorted(photo.scene.piles, key=lambda pile: len(pile.winks)))
    for name, picture in stages(replace(photo, scene=replace(photo.scene, piles=piles))):
        if name in wanted:
            top = picture[:_MOST_ROWS] if "piles" in name else picture
            (DOCS / "images" / f"stage-{name}.jpg").write_bytes(jpeg(top, _LONGEST_PX))


if __name__ == "__main__":
    main()
