"""`winkeye replay`: a saved game, shot by shot."""

from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from winkeye.console import out, print_json
from winkeye.files import read_record
from winkeye.readings.results import describe_game, result_of, with_true_score
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.state_json import history_to_json, state_to_json
from winkeye.rules.play.game import Game, Step
from winkeye.rules.play.game import replay as replay_record
from winkeye.rules.words.narration import describe_step
from winkeye.rules.words.notation import score_text


def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD.json", help="A saved game.", readable=False)],
    json: Annotated[bool, typer.Option("--json", help="Print the state after the last event as JSON.")] = False,
    history: Annotated[bool, typer.Option("--history", help="With --json, add a row for each event.")] = False,
) -> None:
    """Replay a saved game, shot by shot."""
    try:
        game = replay_record(read_record(record))
    except WinkeyeError as error:
        if json:
            print_json({"source": str(record), "error": error.to_json()})
        raise
    if json:
        steps = zip(history_to_json(game), game.history(), strict=True) if history else ()
        rows = [with_true_score(row, Game(game.heading, step)) for row, step in steps]
        print_json(with_true_score(state_to_json(game.state), game) | ({"history": rows} if history else {}))
    else:
        print_game(game)


def print_game(game: Game) -> None:
    """The shot-by-shot table, and how the game stands."""
    heading = game.heading
    players = [f"{colour}: {heading.players[colour]}" for colour in Colour if colour in heading.players]
    for line in filter(None, (heading.match, ", ".join(players))):
        out.print("".join(filter(str.isprintable, line)))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in ("Shot", "Clock", "What happened", *(colour[0].upper() for colour in Colour), "Score"):
        is_text = name in ("What happened", "Score")
        table.add_column(name, justify="left" if is_text else "right", no_wrap=name != "What happened")
    for step in game.history():
        table.add_row(*_row(game, step))
    if table.row_count:
        out.print(table)
    out.print(describe_game(game), style="bold", soft_wrap=True)


def _row(game: Game, step: Step) -> list[str]:
    state = step.state
    score = result_of(Game(game.heading, step)) if state.is_over else state.score
    minutes, seconds = divmod(int(state.clock.elapsed_s), 60)
    return [
        str(step.shot.number) if step.shot else "",
        f"{minutes}:{seconds:02}" if step.before.round is None else f"round {step.before.round}",
        "\n".join([describe_step(step), *(f"! Event {flag.event}: {flag.message}" for flag in step.flags)]),
        *map(str, state.tiddlies.values()),
        score_text(score) if score else "",
    ]
