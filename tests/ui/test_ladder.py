"""The courses, what a driver is told along the way, and the debrief's verdict."""

import shutil
import time

import numpy as np
import pygame
import pytest

from benchmarks.visitor import Visitor
from railsim.driving.drivers import ReferenceDriver
from railsim.driving.ghost import Ghost
from railsim.driving.run import Run, controls_in
from railsim.driving.score import score
from railsim.driving.scorecard import scorecard_of
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.courses import CHALLENGE, COURSES, LADDER, TUTORIAL
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import course_journey, course_replay
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.screens.debrief.verdict import biggest_gain, failures_of, headline, margin_of
from railsim.ui.screens.drive.notices import notice_between
from railsim.ui.screens.drive.race_card import race_lines
from railsim.ui.screens.leaderboard.screen import LeaderboardScreen
from railsim.ui.screens.leaderboard.standings import current_board


def reference_on(course):
    return ReferenceDriver().drive(course_journey(course))


def flat_out(course, throttle=1.0):
    run = Run(course_journey(course))
    while not run.is_over:
        run.advance(Controls(throttle * (run.tick % 9 > 0), 0, False, run.state.horn, 1, True))
    return run


def card_of(run):
    return scorecard_of(run.journey, run.trace)


def notices_of(run):
    trace = run.trace
    found = (notice_between(run, trace[tick], trace[tick + 1]) for tick in range(run.tick))
    return [notice for notice in found if notice]


@pytest.mark.parametrize("course", COURSES.values(), ids=COURSES)
def test_a_course_is_short_and_holds_what_it_promises(course):
    run = reference_on(course)
    card, seen = card_of(run), set(run.trace["aspect"][run.trace["signal_in_sight"]])
    assert card.clean and card.stops_made == course.stations and card.running_time_s < 330
    assert (card.reds_approached, card.weather) == (course.has_red, course.weather)
    if course is TUTORIAL:
        assert seen == set(Aspect)
    elif not course.has_red:
        assert seen == {Aspect.GREEN}


@pytest.mark.parametrize(
    ("error_m", "heading", "place"),
    [
        (0.4, "Perfect stop", "0.4 m past"),
        (-1.9, "Excellent stop", "1.9 m short of"),
        (4.0, "Good stop", "4.0 m past"),
        (-9.0, "Poor stop", "9.0 m short of"),
    ],
)
def test_each_stop_is_graded(error_m, heading, place):
    run = reference_on(LADDER[1])
    run.trace["last_stop_error_m"] = error_m
    notices = notices_of(run)
    assert [notice.heading for notice in notices] == [heading] * 2
    assert notices[0].text.startswith(place)


def test_failures_are_announced_and_lead_the_debrief():
    headings = [notice.heading for notice in notices_of(flat_out(LADDER[1]))]
    assert headings == ["Station missed", "Crash"]
    run = flat_out(CHALLENGE)
    assert [notice.heading for notice in notices_of(run)] == ["Red signal passed", "Crash"]
    assert failures_of(card_of(run)) == ["Crashed", "Passed a red"]
    assert biggest_gain(card_of(run), [card_of(reference_on(CHALLENGE))]).heading == "Do not crash"


def test_a_crash_names_what_was_hit():
    blocked = LADDER[0].experiment().varied(events=[{"kind": "obstruction", "at_km": 0.4}])
    run = Run(make_journey(blocked, 0))
    while not run.is_over:
        run.advance(Controls(throttle=1.0, by_person=True))
    assert notices_of(run)[-1].text.startswith("You hit an obstruction")
    assert notices_of(flat_out(LADDER[1]))[-1].text.startswith("You hit the buffer stop")


def test_passing_a_red_is_no_lead_and_overshooting_leaves_the_ghost_in_the_race():
    ghost, run = Ghost("rival", reference_on(CHALLENGE)), flat_out(CHALLENGE)
    for state in run.trace[run.trace["signals_passed_at_danger"] > 0]:
        moment = Moment(run.journey, run.trace, state.time_s)
        points, seconds = (race_lines(ghost, moment, in_points)[1] for in_points in (True, False))
        assert points.text.startswith("You trail") and theme.GOOD not in (points[2], seconds[2])
        assert "never" not in seconds.text
    assert run.state.position_m > ghost.run.state.position_m + 10


def test_the_race_ends_on_the_debriefs_margin_and_no_stop_counts_for_one_side_alone():
    ghost = Ghost("rival", reference_on(LADDER[1]))
    for seed in range(4):
        run = Visitor(seed).drive(ghost.run.journey)
        assert ghost.lead_of(run.state).points == pytest.approx(margin_of(card_of(run), ghost.card))
        for state in run.trace[run.trace["station_index"] == 0]:
            assert ghost.lead_of(state).by_item["stops"] == 0
    assert {ghost.lead_of(state).points for state in ghost.run.trace[-3:]} == {0}


@pytest.mark.parametrize(
    ("losses", "changes", "heading", "points"),
    [
        ({"stops": 5, "economy": 4}, {}, "Stop closer to the board", 5),
        ({"stops": 3, "economy": 4}, {}, "Coast more", 4),
        ({"overspeed": 9, "stops": 3}, {}, "Keep under the limit", 9),
        ({"punctuality": 3, "economy": 4}, {"lateness_s": 20}, "Keep to the timetable", 7),
        ({"stops": 9, "economy": 10}, {"stops_made": 0}, "Stop at every station", 19),
        ({"progress": 2, "punctuality": 9}, {"finished": False}, "Reach the end of the line", 11),
    ],
)
def test_the_biggest_gain_is_put_down_to_its_cause(losses, changes, heading, points):
    best = card_of(reference_on(LADDER[0])).model_copy(update={"lateness_s": 0})
    items = {name: value - losses.get(name, 0) for name, value in best.items.items()}
    card = best.model_copy(update={"items": items, "score": 50, **changes})
    assert biggest_gain(card, [best])[::2] == (heading, pytest.approx(points))


def test_the_debrief_gains_the_least_energy_run(window):
    debrief = window.push(DebriefScreen(window.app, course_replay(CHALLENGE, "reference")))
    while len(debrief.curves) < 3 and not window.messages:
        time.sleep(0.01)
        window.frame()
    least_kwh = float(debrief.curves[2].label.split()[-2])
    assert 0.4 * debrief.cards[0].energy_kwh < least_kwh < debrief.cards[0].energy_kwh
    chart = window.surface.subsurface(debrief.chart_at)
    assert pygame.mask.from_threshold(chart, theme.GOOD, (30, 30, 30)).count() > 500


def test_on_the_challenge_lateness_stop_error_and_energy_each_change_the_score():
    run = Visitor(0).drive(course_journey(CHALLENGE))
    setup, late = run.journey.scenario.setup, Run(run.journey)
    for _ in range(round(5 / setup.tick_s)):
        late.advance(Controls(brake=1, by_person=True))
    for state in run.trace[1:]:
        late.advance(controls_in(state))
    assert late.state.time_s == run.state.time_s + 5 and card_of(late).clean
    finals = np.repeat(run.trace[-1:], 3)
    finals["stop_error_sum_m"][1] += 1
    finals["energy_jpkg"][2] *= 1.05
    as_driven, *worse = (score(final, setup) for final in finals)
    assert all(each < as_driven - 0.1 for each in (card_of(late).score, *worse))


def test_the_headline_names_the_winner():
    assert headline("You", "Novice", 3.2) == "You win by 3.2 points"
    assert headline("Ada", "Novice", -0.1) == "Novice wins by 0.1 points"
    assert headline("Ada", "Novice", 0.0) == "A draw with Novice"


@pytest.mark.parametrize("is_won", [True, False])
def test_a_rung_is_won_by_outscoring_its_rival(window, is_won):
    window.show("Drive")
    window.click("Drive rung 1")
    drive = window.screen
    drive.rival.card = drive.rival.card.model_copy(update={"score": 1.0 if is_won else 101.0})
    window.drive_as(Visitor(1))
    assert drive.notices.shown.stars
    assert window.screen.headline.startswith("You win") == is_won
    assert window.app.settings.rungs_won == ("first-stop",) * is_won
    window.press("return")
    assert window.screen.course is LADDER[is_won]


def test_beating_another_rival_wins_no_rung(window):
    window.show("Drive")
    window.choose("Rival", "rail-003b")
    window.click("Drive rung 1")
    window.screen.rival.card = window.screen.rival.card.model_copy(update={"score": 1.0})
    window.drive_as(Visitor(1))
    assert window.screen.headline.startswith("You win") and not window.app.settings.rungs_won


def test_a_crash_takes_no_place_and_shows_no_time_and_can_be_removed(window):
    result = current_board().add("<b>Zoë</b>", card_of(flat_out(CHALLENGE)))
    window.show("Drive")
    table = window.push(LeaderboardScreen(window.app, result)).table
    cells = [column.text(table.selected) for column in table.columns]
    assert cells[:5] == ["–", "<b>Zoë</b>", "Crashed", "–", "–"]
    window.click("Remove…")
    window.click("Remove")
    assert not any(row.result for row in table.rows) and not current_board().results()


def test_an_earlier_board_is_shown_apart(window, saves, fixtures_dir):
    (old := saves / "leaderboard" / "0123456789ab").mkdir(parents=True)
    shutil.copy(fixtures_dir / "leaderboard-result-v1.json", old / "k0.json")
    window.show("Drive")
    window.click("Leaderboard")
    table = window.screen.table
    assert not any(row.result for row in table.rows)
    window.choose("Rules", list(window.widget("Rules").options.values())[1])
    assert [(row.place, row.name, row.card.score) for row in table.rows] == [(1, "reference", 100)]
