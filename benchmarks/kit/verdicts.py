"""Printing figures beside their limits."""

import os
import statistics
from collections.abc import Sequence

import psutil


def median_ratio(these: Sequence[float], those: Sequence[float]) -> float:
    """For times that were taken in turn, so that a busy machine slowed both alike."""
    return statistics.median(this / that for this, that in zip(these, those, strict=True))


def median_ms(times_s: Sequence[float]) -> str:
    return f"{1000 * statistics.median(times_s):.1f} ms"


def within(name: str, value: float, limit: float) -> bool:
    print(f"  {name:58}{round(value, 2):9g}   limit {limit:<5g} {'ok' if value <= limit else 'OVER'}", flush=True)
    return value <= limit


def print_load() -> None:
    print(f"Load {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores, this benchmark included")
