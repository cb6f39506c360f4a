"""The test pictures that lie beside the checkout, and the grader that comes with them."""

import importlib.util
import json
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from rich.console import Console
from rich.table import Table

SHARED = Path(__file__).parents[3] / "shared"

Figures = dict[str, dict[str, Any]]


def grader(shared: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("grade", shared / "grade.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def grade(shared: Path, readings: Iterable[dict[str, Any]]) -> Figures:
    figures: Figures = grader(shared).grade_photos(map(json.dumps, readings), False)
    return figures


def show(title: str, figures: Figures) -> None:
    names = list(next(iter(figures.values())))
    table = Table("", *names, title=title, title_justify="left", box=None, padding=(0, 1, 0, 0))
    for key, row in figures.items():
        table.add_row(key, *("-" if row[name] is None else str(row[name]) for name in names))
    Console(width=200).print(table)
