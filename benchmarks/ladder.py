"""How often scripted newcomers beat each course's rival: `python -m benchmarks.ladder`."""

import argparse
import json
import statistics

from benchmarks.visitor import Visitor
from railsim.driving.scorecard import scorecard_of
from railsim.scenarios.experiments.courses import CHALLENGE, COURSES, RIVALS, Course
from railsim.ui.playback.replay import course_journey, course_replay
from railsim.ui.screens.debrief.verdict import margin_of


def contest(course: Course, rival: str, visitors: int) -> dict[str, object]:
    journey, to_beat = course_journey(course), course_replay(course, rival).card
    cards = [scorecard_of(journey, Visitor(seed).drive(journey).trace) for seed in range(visitors)]
    return {
        "course": course.name,
        "rival": rival,
        "rival_score": round(to_beat.score, 1),
        "median_score": round(statistics.median(card.score for card in cards), 1),
        "best_score": round(max(card.score for card in cards), 1),
        "clean_share": statistics.fmean(card.clean for card in cards),
        "win_share": statistics.fmean(margin_of(card, to_beat) > 0 for card in cards),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=40)
    visitors = parser.parse_args().visitors
    for course in COURSES.values():
        for rival in RIVALS if course is CHALLENGE else [course.rival]:
            print(json.dumps(contest(course, rival, visitors)))


if __name__ == "__main__":
    main()
