"""A whole game with the reader's measured errors. docs/figures.md has the figures for hundreds."""

from training.simulation.reader_errors import ReaderErrors
from training.simulation.trials import trial


def test_a_simulated_game_is_one_game_and_is_never_wrong_in_silence():
    figures = trial(1, ReaderErrors.load()).figures
    assert figures["split"] == 0
    assert figures["silent"] == 0
    assert figures["firm_wrong_results"] == 0
    assert figures["exact"] >= 0.8 * figures["shots"] > 0
