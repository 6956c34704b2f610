import shutil

import pytest

from railsim.driving.scorecard import scorecard_of
from railsim.files.errors import UserError
from railsim.trials.leaderboard import Leaderboard


def test_results_rank_by_score_then_time_on_their_own_board(short_experiment, short_run):
    board, card = Leaderboard(short_experiment, 0), scorecard_of(short_run.journey, short_run.trace)
    for name, score, time_s in (("../x", 50, 100), ("Zoë", 90, 300), ("Zoë", 90, 200)):
        board.add(name, card.model_copy(update={"score": score, "running_time_s": time_s}))
    assert [result.scorecard.running_time_s for result in board.results()] == [200, 300, 100]
    assert Leaderboard(short_experiment, 1).results() == []
    assert Leaderboard(short_experiment.overridden(weather="fog"), 0).results() == []
    board.remove(board.results()[0])
    assert [result.name for result in board.results()] == ["Zoë", "../x"]
    with pytest.raises(UserError, match="name: it must not be blank"):
        board.add(" ", card)


def test_the_saved_sample_opens_beside_a_damaged_file(short_experiment, fixtures_dir):
    board = Leaderboard(short_experiment, 0)
    board.path.mkdir(parents=True)
    shutil.copy(fixtures_dir / "leaderboard-result-v1.json", board.path / "k0.json")
    (board.path / "k1.json").write_text("{")
    assert [result.name for result in board.results()] == ["reference"]
