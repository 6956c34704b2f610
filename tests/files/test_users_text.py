"""Text from a file or a user cannot steer the terminal or break a picture."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from railway_kit import line_data

from railsim import api
from railsim.files import writing
from railsim.files.errors import UserError
from railsim.files.text import printable

NASTY = "Zoë\x1b[2J\x07\x00\x9b\r\uffff!"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@pytest.fixture
def nasty_champion(tmp_path, fixtures_dir):
    data = json.loads((fixtures_dir / "run-v1" / "champion.json").read_bytes())
    data |= {"name": f"{NASTY}\nMean score 100", "note": f"{NASTY}\nSecond line"}
    data["experiment"]["name"] = data["experiment"]["train"]["name"] = NASTY
    data["experiment"]["line"] = line_data((2000,)) | {"metadata": {"id": NASTY}}
    data["brain"]["hidden"][NASTY] = {}
    data["brain"]["links"].append({"source": NASTY, "target": "throttle", "weight": 1})
    (path := tmp_path / "nasty.json").write_text(json.dumps(data))
    return path


def test_no_name_reaches_the_terminal_or_the_diagram_raw(cli, nasty_champion, tmp_path):
    picture = tmp_path / "brain.svg"
    scored = cli("evaluate", nasty_champion, "--routes", 1)
    inspected = cli("inspect", nasty_champion, "--routes", 1, "--diagram", picture)
    for status, out, _ in (scored, inspected):
        assert status == 0 and "Zoë\ufffd[2J" in out and not CONTROL.search(out)
        assert "\nMean score 100" not in out
    assert "\nSecond line" in inspected.out
    assert "Zoë\ufffd[2J" in "".join(ElementTree.parse(picture).getroot().itertext())


def test_a_refusal_does_not_repeat_control_characters(cli, tmp_path):
    (path := tmp_path / "keys.toml").write_text('"\\u001b[2J" = 1')
    for bad in (path, tmp_path / "missing\x1b[2J.toml"):
        status, _, said = cli("evolve", "--experiment", bad)
        assert status == 2 and "\ufffd[2J" in said and not CONTROL.search(said)


def test_a_name_given_in_python_is_cleaned_too(short_experiment):
    assert short_experiment.varied(name="a\x1b\nb").name == "a\ufffd b"
    assert api.load_experiment().varied(description="a\r\nb").description == "a\r\nb"


def test_ordinary_text_in_any_script_is_kept():
    text = "क्\u200dष نامه\u200cها 電車 👩\u200d🚒\u00a0\tx\r\n"
    assert printable(text) == text


def test_a_file_that_a_spreadsheet_holds_open_gets_the_advice_to_close_it(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Access is denied")

    (path := tmp_path / "drives.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", deny)
    monkeypatch.setattr(writing, "_REPLACE_WAITS_S", ())
    with pytest.raises(UserError, match=r"drives\.csv.*if a spreadsheet has it open, close it"):
        writing.write_atomically(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(path.name, "old")]
