import json
import os
import shutil

import pytest

from railsim.evolution.runs.planning import plan_evolution
from railsim.paths import saves_dir
from railsim.scenarios.bundled import bundled_files
from railsim.sim import PHYSICS_VERSION
from railsim.storage.catalogue import open_driver
from railsim.storage.champion import Champion
from railsim.storage.library.edits import keep
from railsim.storage.library.entry import Home
from railsim.storage.recording import Recorder, load_recording, new_recording_path, recording_of

TABLE = "Library files"


@pytest.fixture(scope="module")
def bundled():
    return open_driver("champion").champion


@pytest.fixture
def files(window, bundled, short_run, short_experiment):
    def champion(name, score):
        test = bundled.test.model_copy(update={"mean_score": score})
        return keep(
            bundled.model_copy(
                update={"name": name, "test": test, "physics_version": PHYSICS_VERSION}
            )
        )

    drive = new_recording_path("Morning")
    recording_of(short_run, short_experiment, "Morning", "reference").save(drive)
    return {"Ada": champion("Ada", 9.0), "bob": champion("bob", 10.0), "Morning": drive}


def own_names(screen):
    return [entry.name for entry in screen.table.rows if entry.home is not Home.BUNDLED]


def click_heading(window, heading):
    table = window.widget(TABLE)
    window.click(
        next(c for each, c in table.cells(table.rect.top) if each.heading == heading).center
    )


def test_everything_is_listed_sorted_and_filtered(window, files):
    screen = window.show("Library")
    assert len(screen.table.rows) == 3 + len(bundled_files("champion"))
    click_heading(window, "Name")
    assert own_names(screen) == ["Ada", "bob", "Morning"]
    click_heading(window, "Score")
    assert own_names(screen) == ["Morning", "bob", "Ada"]
    window.choose("Show", "Drives")
    assert own_names(screen) == ["Morning"] and not window.widget("Inspect").is_enabled
    window.choose("Show", "Champions")
    window.fill("Search", "BOB")
    assert [entry.name for entry in screen.table.rows] == ["bob"]
    window.fill("Search", "nobody")
    assert not window.widget("Replay").is_enabled


@pytest.mark.parametrize("old", ["Ada", "Morning"])
def test_renaming_changes_the_name_and_nothing_else(window, files, old):
    def load():
        path = files[old]
        return Champion.load(path) if old == "Ada" else load_recording(path).header

    before, screen = load(), window.show("Library")
    window.choose(TABLE, old)
    window.press("f2")
    window.fill("Rename", "  ")
    window.press("return")
    assert "A name needs" in window.messages[-1]
    window.fill("Rename", new := "<b>Zoë</b> ../1")
    window.press("return")
    window.frame()
    assert screen.table.selected.name == new and old not in own_names(screen)
    assert load() == before.model_copy(update={"name": new})


def test_deleting_needs_a_confirmation_and_spares_bundled_champions(window, files):
    screen = window.show("Library")
    window.press("delete")
    assert window.screen is screen and screen.table.selected.home is Home.BUNDLED
    window.choose(TABLE, "Ada")
    window.press("delete")
    window.press("return")
    window.click("Cancel")
    assert files["Ada"].exists()
    window.click("Delete")
    window.click("Delete for good")
    assert sorted(own_names(screen)) == ["Morning", "bob"]
    assert [path.exists() for path in files.values()] == [False, True, True]


def test_bad_files_are_shown_as_such_and_hide_nothing(window, files, bundled):
    unwired = bundled.to_data()
    unwired["brain"]["links"][0]["source"] = "nowhere"
    bad = {
        "cut.json": files["Ada"].read_bytes()[:500],
        "champions/empty.json": b"",
        "champions/list.json": b"[1]",
        "champions/other.json": b'{"name": "x"}',
        "champions/newer.json": json.dumps(bundled.to_data() | {"version": 99}).encode(),
        "champions/unwired.json": json.dumps(unwired).encode(),
        "recordings/cut.drive": files["Morning"].read_bytes()[:-200],
        "recordings/text.drive": b"hello",
    }
    for name, content in bad.items():
        (saves_dir() / name).write_bytes(content)
    window.app.navigation.toggle_mute()  # saves the settings, which the library ignores
    screen = window.show("Library")
    window.wait_until(lambda: all(entry.is_checked for entry in screen.library.entries))
    broken = [entry for entry in screen.table.rows if entry.problem]
    assert {entry.path for entry in broken} == {saves_dir() / name for name in bad}
    assert all(entry.path.name in entry.problem for entry in broken)
    assert len(own_names(screen)) == len(bad) + 3
    window.choose(TABLE, "cut.json", clicks=2)
    assert window.screen is screen and not window.widget("Replay").is_enabled
    assert window.widget("Delete").is_enabled


def test_a_champion_resaved_by_a_windows_editor_lists_the_same(window, files):
    files["Ada"].write_bytes(b"\xef\xbb\xbf" + files["Ada"].read_bytes().replace(b"\n", b"\r\n"))
    entry = next(each for each in window.show("Library").table.rows if each.path == files["Ada"])
    assert (entry.name, entry.score, entry.problem) == ("Ada", 9.0, "")


def test_an_interrupted_drive_has_its_figures_too(window, short_run, short_experiment):
    Recorder(new_recording_path("Cut off"), short_run, short_experiment, "Cut off", "reference")
    screen = window.show("Library")
    window.wait_until(lambda: all(entry.is_checked for entry in screen.library.entries))
    assert next(entry for entry in screen.table.rows if entry.is_drive).stops_share == 1


def test_a_runs_champion_keeps_its_new_name_when_it_is_beaten(window, bundled, tiny_experiment):
    folder = plan_evolution(tiny_experiment, 0)
    folder.save_champion(bundled.model_copy(update={"name": "First", "generation": 1}))
    screen = window.show("Library")
    window.choose(TABLE, "First")
    window.click("Rename")
    window.fill("Rename", "Favourite")
    with folder.locked():
        window.press("return")
    assert "being evolved" in window.messages[-1]
    window.press("return")
    folder.save_champion(bundled.model_copy(update={"name": "Second", "generation": 2}))
    window.click("Former champions")
    assert sorted(own_names(screen)) == ["Favourite", "Second"]


def test_a_file_opens_to_replay_to_race_and_to_inspect(window, files):
    def press_on(name, button):
        window.show("Library")
        window.choose(TABLE, name)
        window.click(button)
        return window.screen

    assert press_on("Ada", "Replay").replay.name == "Ada" and window.app.tab == "Watch"
    assert "Morning" in press_on("Morning", "Replay").replay.blurb
    press_on("bob", "Race")
    for button in ("Drive rung 1", "Take the challenge", "Drive this run"):
        window.show("Drive")
        window.click(button)
        assert window.screen.options.ghost.name == "bob"
    assert "recorded" in press_on("Morning", "Race").options.ghost.name
    press_on("Ada", "Inspect")
    assert window.app.tab == "Inspect" and window.messages == ["Choose where to race bob"]


def test_it_opens_on_the_champion_and_rows_of_one_date_keep_their_places(window, bundled):
    paths = [keep(bundled.model_copy(update={"name": name})) for name in "cab"]
    screen = window.show("Library")
    assert screen.table.selected.path == bundled_files("champion")["champion"]
    before = [entry.path for entry in screen.table.rows]
    for seconds, path in enumerate(sorted(paths)):
        os.utime(path, (seconds, seconds))
    window.show("Watch")
    assert [entry.path for entry in window.show("Library").table.rows] == before
    assert own_names(screen) == ["a", "b", "c"]


def test_kept_drivers_are_in_the_lists_and_namesakes_are_told_apart(window, files, bundled):
    namesake = keep(bundled.model_copy(update={"name": "Ada"}))
    window.show("Drive")
    rivals = window.widget("Rival").options
    assert {files["bob"], files["Ada"], namesake} <= rivals.keys()
    assert rivals[namesake] != rivals[files["Ada"]] and files["Morning"] not in rivals
    window.click("Change…")
    window.choose("Train ahead", "bob")
    window.choose("Rival", "bob")
    window.click("Choose")
    assert window.app.choice.driver == window.app.choice.behind == files["bob"]


def test_a_score_under_earlier_rules_is_marked_and_not_ranked_with_todays(
    window, files, fixtures_dir
):
    old = shutil.copy(fixtures_dir / "champion-v1.json", files["Ada"].with_name("old.json"))
    table = window.show("Library").table
    click_heading(window, "Score")
    rows = {entry.path: entry for entry in table.rows}
    assert rows[old].score > rows[files["Ada"]].score
    assert list(rows).index(old) > list(rows).index(files["Ada"])
    assert [table.sorted_by.text(rows[path])[-1] for path in (old, files["Ada"])] == ["*", "0"]
