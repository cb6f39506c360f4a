"""A match's running total, in a line."""

from fractions import Fraction
from math import floor

from winkeye.rules.scoring import POINTS_IN_A_GAME, Score
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import Fixture, Format, team_text
from winkeye.rules.words.notation import points_text, score_text


def match_line(progress: Progress, shown: Fixture | None = None) -> str | None:
    """Such as "Game 4 of 7: Ann leads 14–7, 11 points from winning". `shown` is the fixture beside it, if any."""
    tournament = progress.tournament
    if tournament.format is not Format.MATCH:
        return None
    leader, other = progress.standings
    total, name = score_text(Score(leader.points, other.points)), team_text(leader.players)
    doubt = " (provisional)" * any(map(progress.is_provisional, progress.counted))
    if tournament.withdrawn and (line := _abandoned(progress)):
        return line + doubt
    if progress.winner:
        return f"{name} won the match {total}"
    leads = "leads" if len(leader.players) == 1 else "lead"
    lead = f"{name} {leads} {total}" if leader.points > other.points else f"level at {total}"
    done, games = sum(bool(progress.score(each)) for each in progress.fixtures), len(tournament.fixtures)
    if done == games:
        return f"After {games} of {games} games: {lead}{doubt}" if doubt else f"The match is tied {total}"
    stage = f"After game {done}" if shown and progress.score(shown) else f"Game {done + 1}"
    rest = (share for row in (leader, other) for share in progress.share_of_the_rest(row.players))
    to_tie = (other.points - leader.points + sum(rest, Fraction(0))) / 2
    # Players count in halves, so this is the next half above a tie.
    needs = Fraction(floor(2 * to_tie) + 1, 2)
    way = f", {points_text(needs)} point{'s' * (needs > 1)} from winning"
    return f"{stage} of {games}: {lead}{way if leader.points > other.points and to_tie >= 0 else ''}{doubt}"


def _abandoned(progress: Progress) -> str | None:
    """With only the points that were played for. None if the withdrawal came after the match was decided."""
    withdrawn, winner = progress.tournament.withdrawn, progress.winner
    first, second = sorted(progress.tournament.entrants, key=lambda entrant: entrant != winner)
    ahead, behind = (
        sum((points for each, points in progress.points[entrant] if not progress.forfeited_by(each)), Fraction(0))
        for entrant in (first, second)
    )
    unplayed = sum(bool(progress.forfeited_by(each)) for each in progress.fixtures)
    played = score_text(Score(max(ahead, behind), min(ahead, behind)))
    if not unplayed or winner in withdrawn:
        return None
    if winner and ahead - behind > POINTS_IN_A_GAME * unplayed:
        return f"{team_text(first)} won the match {played}"
    if winner is None:
        lead = f" to {team_text(first if ahead > behind else second)}" * (ahead != behind)
        return f"The match was abandoned at {played}{lead}"
    stage = f"when {played} {'up' if behind > ahead else 'down'}" if ahead != behind else f"at {played}"
    return f"{team_text(first)} won the match, as {team_text(second)} withdrew {stage}"
