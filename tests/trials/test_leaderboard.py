import shutil

import pytest

from railsim.driving.scorecard import scorecard_of
from railsim.files.errors import UserError
from railsim.storage.catalogue import open_journey
from railsim.trials.leaderboard import Leaderboard, failure_of


@pytest.fixture
def card(short_run):
    return scorecard_of(short_run.journey, short_run.trace)


@pytest.fixture
def board(short_experiment):
    return board_of(short_experiment, 0)


def board_of(experiment, seed):
    return Leaderboard.of(experiment, open_journey(experiment, seed))


def test_results_rank_by_score_then_age_on_their_own_board(board, card, short_experiment):
    for name, score, time_s in (("../x", 50, 100), ("Zoë", 90, 300), ("Zoë", 90, 200)):
        board.add(name, card.model_copy(update={"score": score, "running_time_s": time_s}))
    assert [result.scorecard.running_time_s for result in board.results()] == [300, 200, 100]
    assert board_of(short_experiment, 1).results() == []
    assert board_of(short_experiment.overridden(weather="fog"), 0).results() == []
    board.remove(board.results()[0])
    assert [result.name for result in board.results()] == ["Zoë", "../x"]
    with pytest.raises(UserError, match="name: it must not be blank"):
        board.add(" ", card)


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        ({"crashes": 1, "finished": False}, "Crashed"),
        ({"signals_passed_at_danger": 1}, "Passed a red"),
        ({"finished": False}, "Did not arrive"),
        ({"stops_made": 0}, "Missed a station"),
    ],
)
def test_a_failure_ranks_below_any_run_that_arrived(board, card, fault, failure):
    board.add("Failed", card.model_copy(update={"score": 99, **fault}))
    board.add("Slow", card.model_copy(update={"score": 1}))
    assert [failure_of(result.scorecard) for result in board.results()] == ["", failure]


def test_results_under_other_rules_are_never_ranked_together(board, card):
    board.add("Today", card)
    board.add("Rail-002", card.model_copy(update={"score_version": 0}))
    (other,) = board.others()
    assert [[each.name for each in one.results()] for one in (board, other)] == [
        ["Today"],
        ["Rail-002"],
    ]


def test_a_first_release_board_keeps_its_scores_beside_a_damaged_file(board, fixtures_dir):
    (old := board.path.with_name("0123456789ab")).mkdir(parents=True)
    shutil.copy(fixtures_dir / "leaderboard-result-v1.json", old / "k0.json")
    (old / "k1.json").write_text("{")
    (other,) = board.others()
    assert [(each.name, each.scorecard.score) for each in other.results()] == [("reference", 100)]
    assert board.results() == []
