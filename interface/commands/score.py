"""`winkeye score`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import Progress
from rich.table import Table

from winkeye.commands.options import MatOption
from winkeye.console import err, out, print_json, report
from winkeye.drawing import draw_position
from winkeye.files import read_json
from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import State
from winkeye.rules.scoring import position_points
from winkeye.rules.words.notation import points_text, score_text

if TYPE_CHECKING:
    from winkeye.calibration.geometry import Image


def score(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Photos, or positions saved as .json.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each file.")] = False,
    draw: Annotated[Path | None, typer.Option(metavar="DIR", help="Save marked-up photos and diagrams here.")] = None,
    explain: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a picture of each stage here.")] = None,
    calibration: Annotated[Path | None, typer.Option(metavar="FILE", help="Made by `winkeye calibrate`.")] = None,
    px_per_mm: Annotated[
        float | None, typer.Option(metavar="N", help="The scale of a top-down picture with no mat edges.")
    ] = None,
    any_set: Annotated[bool, typer.Option("--any-set", help="Allow any number of discs, and deduce none.")] = False,
    together: Annotated[bool, typer.Option("--together", help="Read up to four photos as one position.")] = False,
    mat: MatOption = None,
) -> None:
    """Count the tiddlies in photos of the mat, and give the score."""
    if calibration and px_per_mm is not None:
        raise WinkeyeError("bad_options", "--calibration and --px-per-mm both give the scale. Pass only one of them.")
    if calibration and mat:
        raise WinkeyeError("bad_options", "--calibration and --mat both give the mat's size. Pass only one of them.")
    reader = _Reader(calibration, px_per_mm, any_set, draw, explain, mat)
    failed = False
    for name in _with_progress(files[:1] if together else files):
        try:
            reading = reader.read(name, files[1:] if together else [])
        except WinkeyeError as error:
            failed = True
            print_json({"source": name, "error": error.to_json()}) if as_json else report(error)
        else:
            print_json(reading_to_json(reading, name)) if as_json else _print_reading(reading, name)
    if failed:
        raise typer.Exit(1)


def _with_progress(files: list[str]) -> Iterator[str]:
    """On a terminal, results are printed above the bar. Piped ones must not be drawn into its stream."""
    quiet = len(files) < 2 or not err.is_terminal
    with Progress(console=err, transient=True, disable=quiet, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(files, description="Reading")


@dataclass
class _Reader:
    calibration: Path | None
    px_per_mm: float | None
    any_set: bool
    draw: Path | None
    explain: Path | None
    mat: str | None
    _stems: set[str] = field(default_factory=set)

    def read(self, name: str, others: list[str]) -> Reading:
        """`others` are more photos of the same position."""
        if others and any(Path(each).suffix.lower() == ".json" for each in (name, *others)):
            raise WinkeyeError("bad_options", "--together reads photos. Score a saved position by itself.")
        if Path(name).suffix.lower() == ".json":
            reading = reading_from_json(read_json(name, "bad_position"), self.any_set)
            if self.draw:
                _write(draw_position(reading, mat=self.mat).encode(), self.draw / f"{self._unique_stem(name)}.svg")
            return reading

        from winkeye.calibration.file import load_calibration
        from winkeye.recorder.mat_size import parse_mat
        from winkeye.vision.draw.marked_up import marked_up
        from winkeye.vision.draw.stages import stages
        from winkeye.vision.pipeline import Options, read_together

        saved = load_calibration(self.calibration) if self.calibration else None
        options = Options(saved, None, self.px_per_mm, self.any_set, parse_mat(self.mat))
        photo = read_together([(Path(each), each) for each in (name, *others)], options)
        stem = self._unique_stem(name)
        if self.draw:
            _save(marked_up(photo), self.draw / f"{stem}-marked.jpg")
        for stage, picture in stages(photo) if self.explain else ():
            _save(picture, (self.explain or Path()) / f"{stem}-{stage}.jpg")
        return photo.reading

    def _unique_stem(self, name: str) -> str:
        """Photos of one name from two folders mustn't share a drawing."""
        stem, copies = Path(name).stem, 1
        while stem.casefold() in self._stems:
            copies += 1
            stem = f"{Path(name).stem}-{copies}"
        self._stems.add(stem.casefold())
        return stem


def _save(picture: "Image", path: Path) -> None:
    from winkeye.vision.draw.marked_up import jpeg

    _write(jpeg(picture, max(picture.shape)), path)


def _write(content: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise WinkeyeError("cannot_write", f"Can't write {path}: {error.strerror}. Choose another folder.") from None


def _print_reading(reading: Reading, name: str) -> None:
    position, points = reading.position, position_points(reading.position)
    states = [state for state in State if state is not State.UNSEEN or any(w.state is state for w in position.winks)]
    table = Table("Colour", box=None, pad_edge=False)
    for heading in (*(state.capitalize() for state in states), "Tiddlies", "Points"):
        table.add_column(heading, justify="right")
    for colour in Colour:
        least, most = reading.tiddly_range[colour]
        count = f"{reading.tiddlies[colour]}" + (f" ({least} to {most})" if least < most else "")
        counts = (str(position.count(colour, state)) for state in states)
        table.add_row(colour.capitalize(), *counts, count, points_text(points[colour]) if points else "", style=colour)
    out.print(name, style="bold", soft_wrap=True)
    out.print(table)
    out.print(_verdict(reading), style="bold")
    for doubt in reading.doubts:
        out.print(f"  ? {doubt.message}")
    out.print()


def _verdict(reading: Reading) -> str:
    if reading.score is None:
        return "A colour has potted out, so the score depends on the order of finishing."
    line = f"Blue/red {score_text(reading.score)} green/yellow"
    if reading.certain:
        return f"{line}. Certain."
    if reading.score_certain:
        return f"{line}, whichever way the doubts go."
    if reading.whole_mat or reading.asks_about_the_rest:
        return f"{line}, provisionally."
    return f"{line}, counting only the part of the mat that shows."
