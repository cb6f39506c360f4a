"""Checked reading of parsed JSON, with errors that name the place."""

import json
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NoReturn, TypeVar

from winkeye.rules.errors import WinkeyeError

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

# Beyond any time, distance or count in a game, yet roomy enough for seconds since 1970.
LARGEST_NUMBER = 10**12
LONGEST_TEXT = 200
DEEPEST_NESTING = 16


# Not frozen, which would treble the cost of making one, and a game is read through some 20,000.
@dataclass(slots=True)
class Field:
    """A value from outside, with the error code and the place to report if it is wrong."""

    value: object
    code: str
    subject: str
    path: str = ""

    def refuse(self, problem: str) -> NoReturn:
        place = f"{self.subject}, field {self.path}" if self.path else self.subject
        raise WinkeyeError(self.code, f"{place}: {problem}")

    def expected(self, what: str) -> NoReturn:
        if self.value is None:
            self.refuse(f"missing. Give {what}.")
        self.refuse(f"found {_shown(self.value)}. Give {what}.")

    def __getitem__(self, name: str) -> "Field":
        """A member of an object. One that is left out reads as null."""
        return Field(self.members().get(name), self.code, self.subject, f"{self.path}.{name}" if self.path else name)

    def optional(self, read: Callable[["Field"], T]) -> T | None:
        return None if self.value is None else read(self)

    def members(self) -> dict[str, Any]:
        if not isinstance(self.value, dict):
            self.expected("an object, in { }")
        return self.value

    def items(self) -> Iterator["Field"]:
        if not isinstance(self.value, list | tuple):
            self.expected("a list, in [ ]")
        return (Field(item, self.code, self.subject, f"{self.path}[{n}]") for n, item in enumerate(self.value))

    def text(self) -> str:
        if not isinstance(self.value, str) or len(self.value) > LONGEST_TEXT or not _is_unicode(self.value):
            self.expected(f"text of at most {LONGEST_TEXT} characters, in quotes")
        return self.value.strip()

    def word(self) -> str:
        """A name that means the same however it is capitalised."""
        return self.text().lower()

    def choice(self, choices: type[Choice]) -> Choice:
        name = self.value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(self.value, str) else ""
        try:
            chosen = choices(name)
        except ValueError:
            self.expected("one of " + ", ".join(choices))
        return chosen

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            self.expected("true or false")
        return self.value

    def number(self) -> float:
        # NaN fails the comparison too.
        if isinstance(self.value, bool) or not (isinstance(self.value, int | float) and _is_modest(self.value)):
            self.expected("a finite number, no larger than 1e12 and without quotes")
        return float(self.value)

    def seconds(self) -> float:
        if (seconds := self.number()) < 0:
            self.expected("a time of 0 seconds or more")
        return seconds

    def whole_number(self) -> int:
        if (number := self.number()) < 0 or not number.is_integer():
            self.expected("a whole number, 0 or more")
        return int(number)

    def extras(self, known: Container[str]) -> dict[str, Any]:
        """The members that mean nothing to the rules, to be kept as they came."""
        return {name: self[name].plain() for name in self._names() if name not in known}

    def plain(self, depth: int = 0) -> Any:
        """A copy of any value that can be written out again as strict JSON."""
        if depth > DEEPEST_NESTING:
            self.refuse(f"nested more than {DEEPEST_NESTING} deep. Flatten it or leave it out.")
        if isinstance(self.value, dict):
            return {name: self[name].plain(depth + 1) for name in self._names()}
        if isinstance(self.value, list | tuple):
            return [item.plain(depth + 1) for item in self.items()]
        if isinstance(self.value, str):
            if not _is_unicode(self.value):
                self.expected("valid Unicode text")
        elif self.value is not None and not (isinstance(self.value, int | float) and abs(self.value) < 2**64):
            self.expected("text, a list, an object or a finite number under 2^64")
        return self.value

    def _names(self) -> list[str]:
        if not all(isinstance(name, str) and _is_unicode(name) for name in self.members()):
            self.expected("an object whose names are valid text")
        return list(self.members())


def _is_modest(number: float) -> bool:
    return abs(number) <= LARGEST_NUMBER


def _is_unicode(text: str) -> bool:
    """JSON can spell half of a surrogate pair, which no file or reply can then hold."""
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int) and not _is_modest(value):
        return "a huge number"
    text = json.dumps(value, default=repr)
    return text if len(text) <= 40 else text[:40] + "…"
