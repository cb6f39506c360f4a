"""`winkeye record`: follow the games in a video, or a saved report's again."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from winkeye.commands.options import MatOption
from winkeye.commands.replay import print_game
from winkeye.console import err, out, print_json
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.record_json import record_to_json
from winkeye.rules.play.game import Game


def record(
    video: Annotated[
        Path,
        typer.Argument(metavar="VIDEO", help="A game filmed from above, or a table's saved report.", readable=False),
    ],
    first: Annotated[
        Colour | None, typer.Option(case_sensitive=False, help="Who starts, if the squidge-off isn't in the video.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print each game's record as a line of JSON.")] = False,
    mat: MatOption = None,
    reread: Annotated[bool, typer.Option("--reread", help="Read a report's frames, not its observations.")] = False,
) -> None:
    """Follow a game in a video, shot by shot."""
    from winkeye.recorder.keeping.reports import is_zip

    try:
        if is_zip(video):
            _follow_again(video, json, reread, has_options=bool(first or mat))
            return
        games = _games_in(video, first, mat)
    except WinkeyeError as error:
        if json:
            print_json({"source": str(video), "error": error.to_json()})
        raise
    for game in games:
        if json:
            print_json(record_to_json(game.record))
        else:
            _print_with_doubts(game)


def _follow_again(path: Path, json: bool, reread: bool, has_options: bool) -> None:
    from zipfile import BadZipFile, ZipFile

    from winkeye.recorder.keeping.reports import SavedReport, corrections_in, not_a_report
    from winkeye.recorder.keeping.second_run import SecondRun, differences

    if has_options:
        raise WinkeyeError("bad_report", "A report knows who began, and its mat's size. Leave out --first and --mat.")
    try:
        archive = ZipFile(path)
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        raise not_a_report(path.name) from None
    with archive, Progress(console=err, transient=True, disable=not err.is_terminal) as progress:
        report = SavedReport(archive, path.name)
        run = SecondRun(report, reread)
        for _ in progress.track(run.follow(), len(report.frames), description="Following play"):
            pass
    found, corrections = differences(report.game, run.game, report.frames[-1].time_s), len(corrections_in(report.game))
    if run.unread:
        err.print(f"Damaged frames in {path.name}, which were passed over: {run.unread}.", soft_wrap=True)
    if json:
        print_json(record_to_json(run.game.record) | {"differences": [asdict(each) for each in found]})
        return
    _print_with_doubts(run.game)
    out.print(f"Corrections by the scorer: {corrections}. Differences from the corrected game: {len(found)}.")
    for each in found:
        out.print(f"! {each.message}", soft_wrap=True)


def _games_in(path: Path, first: Colour | None, mat: str | None) -> list[Game]:
    """With no shot in the video, the one game that was about to begin."""
    from winkeye.recorder.cameras.video import Video
    from winkeye.recorder.mat_size import parse_mat
    from winkeye.recorder.watching.recording import Recording

    video, recording = Video(path), Recording(first, parse_mat(mat))
    with Progress(console=err, transient=True, disable=not err.is_terminal) as progress:
        bar = progress.add_task("Following play", total=video.duration_s)
        games = recording.games_in(video, path.name, lambda time_s: progress.update(bar, completed=time_s))
    if video.cut_short:
        err.print(video.cut_short, style="yellow", soft_wrap=True)
    if not games:
        err.print(f"No shot was seen in {path.name}. If it begins after the squidge-off, give --first.", soft_wrap=True)
    return [game for game, _ in games] or [recording.game]


def _print_with_doubts(game: Game) -> None:
    from winkeye.readings.open_doubts import present_reading

    print_game(game)
    for doubt in present_reading(game).doubts:
        out.print(f"? {doubt.message}", soft_wrap=True)
