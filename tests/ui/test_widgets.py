import pygame
import pytest

from railsim.files.errors import UserError
from railsim.ui.screen import Screen
from railsim.ui.screens.dialogs.basic import Confirmation, Question
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.text import font, two_lines
from railsim.ui.widgets.layout import cut_top
from railsim.ui.widgets.table import Column, Table


class Sampler(Screen):
    def __init__(self, app):
        super().__init__(app)
        self.heard = []
        columns = [Column("Name", lambda n: f"row {n}"), Column("Size", str, 1, int, True)]
        self.table = Table("Rows", columns, range(1000), on_open=self.heard.append)

    def build(self):
        rest, hear = self.area.inflate(-600, -40), self.heard.append

        def row():
            return cut_top(rest, self.px(34), self.px(8))

        self.form.button(row(), "Fail", self.fail, "danger", icon="camera")
        self.form.choice(row(), "Weather", {1: "Clear", 2: "<b>%{Fog}</b>"}, 1, hear)
        self.form.segments(row(), "View", {"a": "Cab", "b": "Track"}, "a", hear)
        self.form.toggle(row(), "Ghost", False, hear)
        self.form.slider(row(), "Volume", (0, 100), 5, None, hear)
        seed = self.form.field(row(), "Seed", "7", on_enter=lambda: hear(seed.whole_number(0, 99)))
        self.form.add(self.table.place(rest, self.app.scale))

    def fail(self):
        raise UserError("it broke")


@pytest.fixture
def sampler(window):
    return window.push(Sampler(window.app))


def test_controls_report_what_was_chosen(window, sampler):
    window.choose("Weather", "<b>%{Fog}</b>")
    window.choose("View", "Track")
    window.click("Ghost")
    window.slide("Volume", 1.0)
    window.fill("Seed", " 42")
    window.press("return")
    assert sampler.heard == [2, "b", True, 100, 42]


def test_user_errors_become_messages(window, sampler):
    window.click("Fail")
    window.fill("Seed", "1e3")
    window.press("return")
    assert window.messages == ["it broke", "Seed: give a whole number from 0 to 99, not '1e3'"]
    window.wait(15)
    assert window.messages == []


def test_a_table_sorts_and_opens_rows_and_survives_a_resize(window, sampler):
    window.click(sampler.table.cells(sampler.table.rect.top)[1][1].center)
    window.resize((1280, 720))
    window.click(sampler.table.row_rect(1).center, clicks=2)
    window.press("down")
    window.press("return")
    assert sampler.heard == [998, 997]


def test_a_click_elsewhere_takes_the_keyboard_from_a_field(window, sampler):
    window.click("Seed")
    window.click(sampler.table.row_rect(1).center)
    window.press("return")
    assert sampler.heard == [1]


def test_a_dangerous_confirmation_needs_a_click(window, sampler):
    for answer in ("Cancel", "Delete"):
        Confirmation(
            window.app, "Sure?", "", "Delete", lambda: sampler.heard.append(1), "danger"
        ).open()
        window.press("return")
        assert sampler.heard == []
        window.click(answer)
    assert (sampler.heard, window.screen) == ([1], sampler)


def test_typing_replaces_the_suggested_answer(window, sampler):
    Question(window.app, "Name", "old", "Rename", sampler.heard.append).open()
    window.type("Zoë ")
    window.press("return")
    assert sampler.heard == ["Zoë"]


def test_the_file_picker_walks_folders(window, sampler, tmp_path):
    (tmp_path / "lines").mkdir()
    (tmp_path / "lines" / "a.JSON").touch()
    FilePicker(window.app, "Route", [".json"], sampler.heard.append, tmp_path).open()
    window.frame()
    window.choose("Files", "lines/", clicks=2)
    window.choose("Files", "a.JSON")
    window.click("Open")
    assert sampler.heard == [tmp_path / "lines" / "a.JSON"]


def test_closing_the_window_stops_the_app(window, sampler):
    window.post(pygame.QUIT)
    window.frame()
    assert not window.app.is_running


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Zoë", ["Zoë"]),
        ("railsim seed 0, generation 220", ["railsim seed 0,", "generation 220"]),
        ("Zoë Ångström and reference", ["Zoë Ångström and", "reference"]),
    ],
)
def test_a_name_too_long_for_its_column_takes_a_second_line(name, lines):
    assert two_lines(name, 14, 140, True) == lines


def test_the_layout_switch_leaves_room_round_each_caption(window):
    window.show("Watch")
    window.resize((1280, 720))
    switch = window.widget("View")
    for option, caption in switch.options.items():
        assert switch.places[option].width >= font(14, True).size(caption)[0] + 28


def test_held_keys_repeat_only_while_a_field_has_the_keyboard(window, sampler):
    Question(window.app, "Name", "old", "Rename", sampler.heard.append).open()
    window.frame()
    assert pygame.key.get_repeat() != (0, 0)
    window.press("return")
    assert pygame.key.get_repeat() == (0, 0)
