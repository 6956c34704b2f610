import numpy as np
import pytest
from built_brains import DRIVING, built

from railsim.analysis.story.lineage import Lineage
from railsim.analysis.story.milestones import MILESTONES
from railsim.analysis.story.passages import highlights_of, passage_of, spots_for
from railsim.driving.drivers import NetworkDriver, ReferenceDriver
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion

BRAINS = {
    "sound": built(**DRIVING),
    "standing": built(),
    "flat out": built(throttle={"bias": 5}, acknowledge_aws=DRIVING["acknowledge_aws"]),
    "heedless": built(
        throttle={"bias": 2, "current_speed": -8}, acknowledge_aws=DRIVING["acknowledge_aws"]
    ),
    "deaf": built(**DRIVING | {"acknowledge_aws": {"bias": -1}}),
    "jabbing": built(**DRIVING | {"acknowledge_aws": {"bias": 1, "~acknowledge_aws": -2}}),
    "crawling": built(**DRIVING | {"throttle": {"bias": 2, "current_speed": -10, "brake": -4}}),
    "speeding": built(
        **DRIVING
        | {"throttle": {"bias": 3, "brake": -6}, "brake": {"bias": -4, "braking_demand": 6}}
    ),
    "slamming": built(**DRIVING | {"emergency_brake": {"bias": -4, "braking_demand": 6}}),
    "blind": built(**DRIVING | {"attention": {"bias": -0.2}}),
    "coasting": built(
        **DRIVING | {"throttle": {"bias": -5, "speed_headroom": 8, "braking_demand": -16}}
    ),
    "dawdling": built(
        **DRIVING | {"throttle": {"bias": 2, "current_speed": -8, "braking_demand": -16}}
    ),
}
BY_TITLE = {milestone.title: milestone for milestone in MILESTONES}

# For each milestone: who reaches it, and near misses.
CASES = {
    "Sets off": ("flat out", ["standing"]),
    "Answers the horn": ("sound", ["deaf", "jabbing", "standing"]),
    "Stops at stations": ("slamming", ["flat out", "standing"]),
    "Keeps to the limits": ("reference", ["speeding", "crawling", "standing"]),
    "Stops at reds": ("sound", ["flat out", "blind", "standing"]),
    "Brakes gently": ("sound", ["slamming", "flat out"]),
    "Stops on the mark": ("reference", ["slamming", "standing"]),
    "Keeps time": ("reference", ["crawling", "flat out"]),
    "Coasts": ("coasting", ["dawdling", "speeding", "standing"]),
}


@pytest.fixture(scope="module")
def runs(short_experiment):
    journeys = [open_journey(short_experiment, seed) for seed in range(4)]
    drivers = {name: NetworkDriver(brain) for name, brain in BRAINS.items()}
    drivers["reference"] = ReferenceDriver()
    return {name: [driver.drive(each) for each in journeys] for name, driver in drivers.items()}


@pytest.mark.parametrize("title", BY_TITLE)
def test_a_milestone_is_met_by_the_skill_and_not_by_near_misses(title, runs):
    able, unable = CASES[title]
    assert BY_TITLE[title].is_met(runs[able])
    assert [name for name in unable if BY_TITLE[title].is_met(runs[name])] == []


@pytest.mark.parametrize(
    ("driver", "test", "words", "is_good"),
    [
        ("standing", "start", "never moves", False),
        ("standing", "stop", "stands still at km 0.0", None),
        ("sound", "start", "sets off", True),
        ("sound", "horn", "answers in 0.5 s", True),
        ("deaf", "horn", "ignores it", False),
        ("jabbing", "horn", "jabs", False),
        ("flat out", "stop", "crashes", False),
        ("heedless", "stop", "runs past at", False),
        ("slamming", "gentle", "emergency brake", False),
        ("crawling", "time", " late", False),
        ("reference", "time", "on time", True),
        ("reference", "limit", "keeps to it", True),
        ("heedless", "red", "passes it at", False),
        ("reference", "red", "stops 25 m before it", True),
    ],
)
def test_a_passage_says_what_happened(driver, test, words, is_good, runs):
    spot = next(spot for run in runs["sound"] for spot in spots_for(test, run)[-1:])
    if test in ("stop", "gentle"):
        spot = spots_for(test, runs["sound"][0])[0]
    passage = passage_of(runs[driver][0], spot)
    assert (words in passage.text, passage.is_good) == (True, is_good), passage.text


def test_a_passage_gives_the_stop_error_that_the_run_had(runs):
    run = runs["sound"][0]
    passage = passage_of(run, spot := spots_for("stop", run)[-1])
    assert passage.text == f"stops {abs(run.state.last_stop_error_m):.1f} m off the mark"
    assert passage.positions_m[0] == pytest.approx(spot.span_m[0], abs=20)
    assert passage.positions_m[-1] == run.state.position_m


def test_a_red_is_known_to_be_passed_before_the_train_has_come_to_rest(runs):
    run = runs["heedless"][0]
    passage = passage_of(run, spot := spots_for("red", run)[0])
    at_m = np.interp(passage.times_s[0] + passage.settled_s, passage.times_s, passage.positions_m)
    assert spot.position_m < at_m < min(spot.position_m + 10, passage.positions_m[-1])


def test_highlights_are_the_stops_the_reds_and_the_first_fault(runs):
    def tests(name):
        return sorted(spot.test for spot in highlights_of(runs[name][0]))

    assert tests("reference") == ["red", "stop", "stop"]
    assert tests("deaf").count("horn") == 1
    assert tests("standing") == ["start"]


def test_a_lineage_finds_who_first_had_each_skill_and_where_it_shows(short_experiment, tmp_path):
    paths = []
    lineage = Lineage(paths, short_experiment)
    for name in ("standing", "flat out", "damaged", "slamming", "sound", "flat out"):
        paths.append(path := tmp_path / f"{len(paths)}.json")
        if name in BRAINS:
            Champion(name=name, brain=BRAINS[name], experiment=short_experiment).save(path)
        lineage.measure_all()
    found = {each.title: reached for each, reached in lineage.breakthroughs.items()}
    expected = {"Sets off": (0, 1), "Stops at stations": (1, 3), "Brakes gently": (3, 4)}
    assert {title: (found[title].before, found[title].after) for title in expected} == expected
    for title in expected:
        _, before, after, seed, spot = found[title]
        drives = (
            lineage.champion(i).driver().drive(lineage.journey(seed)) for i in (before, after)
        )
        assert [passage_of(run, spot).is_good for run in drives] == [False, True]
    assert lineage.skills[5] == lineage.skills[1] < lineage.skills[4]
