"""The camera scorer for tournament tiddlywinks. Only the names exported here are public."""

from winkeye.drawing import draw_position
from winkeye.files import read_position, read_record
from winkeye.photos import read_photo
from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.doubts import Doubt, DoubtKind
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json, event_to_json
from winkeye.rules.formats.position_json import position_from_json, position_to_json
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.formats.state_json import history_to_json, state_to_json
from winkeye.rules.match import GameResult, handicapped, match_score, standings
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record
from winkeye.rules.play.state import GameState, Phase
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.rules.scoring import Score, position_points, position_score, tiddlies
from winkeye.rules.sides import Side
from winkeye.rules.squidge_off import squidge_off_leaders
from winkeye.rules.words.commentary import describe
from winkeye.rules.words.notation import parse_score, score_text

__all__ = [
    "Colour",
    "Doubt",
    "DoubtKind",
    "Game",
    "GameResult",
    "GameState",
    "Mode",
    "Phase",
    "Position",
    "Reading",
    "Record",
    "Score",
    "Side",
    "Size",
    "Squop",
    "State",
    "Wink",
    "WinkeyeError",
    "describe",
    "draw_position",
    "event_from_json",
    "event_to_json",
    "handicapped",
    "history_to_json",
    "match_score",
    "parse_score",
    "position_from_json",
    "position_points",
    "position_score",
    "position_to_json",
    "read_photo",
    "read_position",
    "read_record",
    "reading_from_json",
    "reading_to_json",
    "record_from_json",
    "record_to_json",
    "replay",
    "score_text",
    "squidge_off_leaders",
    "standings",
    "state_to_json",
    "tiddlies",
]
