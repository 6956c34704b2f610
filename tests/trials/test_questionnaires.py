from contextlib import closing

import pytest
from csv_tables import table
from trial_helpers import QUESTIONS, drive_next, new_trial, write_protocol

from railsim.files.errors import UserError
from railsim.trials.design.from_protocol import design_from
from railsim.trials.report.writing import write_report
from railsim.trials.running.merging import merge
from railsim.trials.running.session import Arrival


def _take_part(trial, name, age=30.0, hard=6):
    answers = iter([True, age, ("Trains", "Cars"), hard, 2, "Often", "=cmd <b>"])
    with closing(Arrival(trial, name).begin()) as session:
        while session.steps:
            drive_next(session) if session.steps[0].kind == "drive" else session.answer(
                next(answers)
            )


def test_answers_are_scored_merged_and_used_to_exclude(tmp_path):
    trial = new_trial(tmp_path, QUESTIONS)
    _take_part(trial, "adult")
    _take_part(trial, "minor", age=17.0, hard=1)
    merge([trial.path], folder := tmp_path / "all")
    assert write_report(folder).participants == 1
    adult, minor = table(folder, "runs", role="person")
    assert (adult["effort"], adult["effort_strain"]) == ("15.0", "12.0")  # 6 + (8 - 2) + 3
    assert (minor["analysed"], minor["excluded"]) == ("False", "about_age below 18")
    person = table(folder, "participants")[0]
    assert (person["about_age"], person["about_driven"]) == ("30", "Trains | Cars")
    assert person["closing_remarks"] == "'=cmd <b>"
    [calm] = table(folder, "answers", participant="adult", question="calm")
    assert (calm["answer"], calm["item_score"], calm["condition"]) == ("2", "6.0", "A")
    [meaning] = table(folder, "dictionary", column="effort")
    assert "from 2 to 17" in meaning["meaning"]
    assert "Mean 15.00" in (folder / "report.html").read_text(encoding="utf-8")


def test_going_back_replaces_an_answer_and_a_bad_one_is_refused(tmp_path):
    trial = new_trial(tmp_path, QUESTIONS)
    with closing(Arrival(trial, "P1").begin()) as session:
        session.answer(True)
        assert session.previous_question is None
        with pytest.raises(UserError, match="'age'"):
            session.answer(200.0)
        session.answer(30.0)
        session.go_back()
        assert session.draft() == {"age": 30.0}
        session.answer(31.0)
    write_report(trial.path)
    assert [row["answer"] for row in table(trial.path, "answers", question="age")] == ["31"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('type = "number"', 'type = "numbr"', "question 'age': type"),
        ("min = 16", "min = 160", "question 'age': min .* less than max"),
        ("max = 7, reverse", "reverse", "question 'calm': a scale needs"),
        ('"Easy", "Hard"', '"Easy"', "question 'hard': give 2 labels"),
        ("scores = [0, 3]", "scores = [0]", "question 'lost': .*one score for each option"),
        ('"Trains", "Cars"', '"Trains", " trains"', "question 'driven': the option name"),
        (
            "optional = true",
            "reverse = true",
            "question 'remarks': a text question has no 'reverse'",
        ),
        ('text = "Your age"', 'txet = "Your age"', "question 'age': .*did you mean 'text'"),
        ('text = "Your age"', 'text = " "', "question 'age'"),
        ('name = "calm"', 'name = "Hard"', "questionnaire 'effort': the question name 'hard'"),
        ('name = "calm", ', "", "question number 2: name"),
        ('when = "before"', 'when = "after"', "question 'agree': consent needs"),
        ('score = "sum"', "", "question 'hard' is set up for scoring"),
        ('name = "effort"', 'name = "score"', "column name 'score' is already taken"),
    ],
)
def test_a_malformed_question_is_refused_by_its_name(tmp_path, old, new, cause):
    assert old in QUESTIONS
    with pytest.raises(UserError, match=f"study.toml.*{cause}"):
        design_from(write_protocol(tmp_path, QUESTIONS.replace(old, new)))
