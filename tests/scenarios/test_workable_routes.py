"""An experiment is refused before any work, or else none of its seeds is."""

from random import Random

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled, card_of, line, plain_train

from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey, make_route, refuse_unworkable
from railsim.scenarios.lessons import lesson_railways
from railsim.scenarios.planning.route_generator import generate_route

HILLS = {"length_km": 12, "stations": 2, "max_gradient_permil": 70}
STEEP_LINE = line((4000,), [(0, 60)], [(0, 0), (1000, -65), (1500, 0)])


def heavy():
    return bundled().train.model_copy(update={"mass_t": 1100.0})


@pytest.mark.parametrize(
    "changes",
    [
        lambda: {"route": HILLS, "faults": {"low_adhesion_chance": 0.5}},
        lambda: {"route": HILLS | {"max_gradient_permil": 18}, "train": heavy()},
    ],
    ids=["slippery", "heavy"],
)
def test_hills_are_eased_only_on_the_seeds_that_would_defeat_the_train(changes):
    experiment, eased = bundled().varied(**changes()), []
    refuse_unworkable(experiment)
    for seed in range(40):
        drawn = generate_route(experiment.route, "", Random(f"route test {seed}")).gradients
        journey = make_journey(experiment, seed)
        if not np.array_equal(journey.route.gradients.values, drawn.values):
            eased.append(journey)
    assert 3 <= len(eased) <= 30
    for journey in eased[:3]:
        assert card_of(REFERENCE.drive(journey)).finished
        exported = make_route(experiment, journey.seed)
        assert np.array_equal(exported.gradients.values, journey.route.gradients.values)


def test_a_line_that_only_a_rare_rail_makes_impossible_is_refused_at_once():
    experiment = bundled().varied(line=STEEP_LINE, faults={"low_adhesion_chance": 0.001})
    assert make_journey(experiment, 0)
    with pytest.raises(UserError, match=r"with low adhesion: .* cannot stop on .* -65\.0 permil"):
        refuse_unworkable(experiment)


def test_a_train_that_cannot_move_on_the_level_is_refused():
    with pytest.raises(UserError, match="cannot climb"):
        refuse_unworkable(bundled().varied(train=plain_train(davis_a_n=1e7)))


@pytest.mark.parametrize("seed", [0, 5000])
def test_a_time_limit_shorter_than_the_timetable_is_refused(seed):
    with pytest.raises(UserError, match="max_ticks = 500 ends a run after 500 s"):
        make_journey(bundled("rail-002").varied(route={"length_km": 14}), seed)


def test_a_rare_route_that_is_too_slow_for_the_time_limit_gets_more_time():
    experiment = bundled("rail-002").varied(route={"length_km": 8}, world={"max_ticks": 0})
    ticks = int(max(make_journey(experiment, s).scenario.setup.timetable_s for s in range(20))) + 1
    tight = experiment.varied(world={"max_ticks": ticks})
    setups = [make_journey(tight, seed, "training").scenario.setup for seed in range(100)]
    assert all(setup.max_ticks >= setup.timetable_s for setup in setups)
    assert 0 < sum(setup.max_ticks != ticks for setup in setups) < 30


def test_a_lesson_whose_train_cannot_work_the_users_line_says_what_it_does_instead():
    lessons = [{"scenarios": 1}, {"scenarios": 1, "changes": {"train": "express"}}]
    experiment = bundled().varied(line=STEEP_LINE, evolution={"lessons": lessons})
    (own, express), (notice,) = lesson_railways(experiment)
    assert own.line == STEEP_LINE and express.line is None and express.train != own.train
    assert notice.startswith("Lesson 2 uses generated routes, because") and "-65.0" in notice


def test_evolve_refuses_an_impossible_lesson_before_it_makes_a_folder(cli, tmp_path, saves):
    (path := tmp_path / "mine.toml").write_text(
        "[[evolution.lessons]]\nscenarios = 1\n"
        "[[evolution.lessons]]\nscenarios = 1\nfrom_generation = 300\nchanges.world.max_ticks = 90"
    )
    status, _, said = cli("evolve", "--experiment", path)
    assert status == 2 and "evolution.lessons.1: world.max_ticks" in said
    assert not list(saves.iterdir())


def test_a_junction_that_would_spoil_the_run_up_to_a_bank_is_left_out():
    bank = line((9000,), [(0, 100)], [(0, 0), (5000, 70), (6400, 0)])
    experiment = bundled().varied(
        line=bank,
        train=plain_train(),
        world={"weather": "clear"},
        signalling={"junctions_per_50_km": 25},
    )
    counts = {len(make_journey(experiment, seed).junctions) for seed in range(40)}
    assert 0 in counts and max(counts) > 1
