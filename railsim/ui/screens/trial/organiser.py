"""The organiser's desk: choose and check a protocol, run participants, and make the report."""

from functools import partial
from pathlib import Path

import pygame

from railsim.files.errors import UserError
from railsim.trials.labels import MAX_LABEL_LENGTH
from railsim.trials.running.folder import TrialFolder, is_trial
from railsim.trials.running.participants import MAX_NOTE_LENGTH
from railsim.trials.running.session import Arrival
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.screens.trial import folder_actions, listing
from railsim.ui.screens.trial.flow import ParticipantFlow
from railsim.ui.screens.trial.folder_actions import Waiting
from railsim.ui.screens.trial.listing import Checkup, Offer
from railsim.ui.screens.trial.twins_dialog import TwinsDialog
from railsim.ui.text import paragraph
from railsim.ui.widgets.layout import columns, cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import ROW_HEIGHT, Table

MAX_DRIVE_ROWS = 5
MAX_WARNINGS = 7


class TrialsScreen(Screen):
    is_busy = True
    about = (
        "A trial puts people and champions through the same drives. Choose a protocol, or a folder "
        "that is under way, then give each participant an id. The same id resumes them."
    )

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.checkup: Checkup | None = None
        self._fault = ""
        self._group: str | None = None
        self._opened: list[Offer] = []
        self._typed = {"id": "", "note": ""}
        self._offers = Table("Trials", listing.OFFER_COLUMNS, on_select=self._choose)
        self._drives = Table("Drives", listing.DRIVE_COLUMNS)
        self._enrolled = Table(
            "Participants",
            listing.ENROLLED_COLUMNS,
            on_select=lambda _: self.rebuild(),
            on_open=lambda row: self._begin(row.participant.id),
            empty_text="Nobody has taken part yet",
        )
        self._choose(listing.standing_offers()[0])

    def enter(self) -> None:
        self._offers.set_rows(list(dict.fromkeys(listing.standing_offers() + self._opened)))
        with self.app.reporting():
            self._enrolled.set_rows(self.checkup.enrolled() if self.checkup else [])
        self.rebuild()

    def open_file(self, path: Path) -> bool:
        """A protocol, or a trial's folder."""
        if not (path.is_dir() or path.suffix.lower() == ".toml"):
            return False
        if path.is_dir() and not is_trial(path):
            raise UserError(f"{path}: not a trial folder. To begin a trial, open a protocol.")
        self._opened.append(Offer(path.name, "folder" if path.is_dir() else "protocol", str(path)))
        self._choose(self._opened[-1])
        return True

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        rest = self.area.inflate(-px(40), -px(32))
        side = cut_left(rest, px(280), px(24))
        form.label(cut_top(side, px(36), px(8)), "Trials", theme.TITLE_SIZE, bold=True)
        protocol, folder = columns(cut_bottom(side, px(theme.CONTROL_HEIGHT), gap), 2, px(8))
        pick = partial(FilePicker, self.app, on_pick=self.open_file)
        form.button(protocol, "Open protocol", lambda: pick("Protocol", [".toml"]).open())
        form.button(folder, "Open folder", lambda: pick("Trial folder", []).open())
        form.add(self._offers.place(side, self.app.scale))
        if self.checkup:
            self._build_summary(rest, self.checkup)
            self._build_participants(rest, self.checkup)
            return
        form.label(
            cut_top(rest, px(36), gap), "This cannot be run yet", theme.HEADING_SIZE, bold=True
        )
        form.label(cut_top(rest, px(130)), self._fault, colour=theme.WARNING, wraps=True)
        again = cut_left(cut_top(rest, px(theme.CONTROL_HEIGHT)), px(160))
        form.button(again, "Check again", lambda: self._choose(self._chosen), "primary")

    def _build_summary(self, rest: pygame.Rect, checkup: Checkup) -> None:
        px, form, preview = self.px, self.form, checkup.preview
        form.label(cut_top(rest, px(36)), preview.name, theme.HEADING_SIZE + 3, bold=True)
        form.label(cut_top(rest, px(22)), preview.summary)
        drivers = " · ".join(preview.courses[0].scores)
        form.label(cut_top(rest, px(22)), f"Compared with: {drivers}", colour=theme.MUTED)
        if preview.warnings:
            row = cut_top(rest, px(28))
            text = f"Read all {len(preview.warnings)}" if len(preview.warnings) > 1 else "Read it"
            form.button(cut_right(row, px(110), px(8)), text, self._show_warnings, "quiet")
            form.label(row, preview.warnings[0], colour=theme.WARNING)
        cut_top(rest, px(8))
        rows = 1 + min(len(self._drives.rows), MAX_DRIVE_ROWS)
        form.add(self._drives.place(cut_top(rest, rows * px(ROW_HEIGHT), px(18)), self.app.scale))

    def _build_participants(self, rest: pygame.Rect, checkup: Checkup) -> None:
        px, form, app, gap = self.px, self.form, self.app, self.px(8)
        row = cut_top(rest, px(40), px(theme.GAP))
        form.button(cut_right(row, px(180), gap), "Run participant", self._begin_typed, "primary")
        if groups := checkup.source.design.group_choices():
            has_traits = any(factor.is_trait for factor in checkup.source.design.factors)
            unchosen = "Choose a group" if has_traits else "Group: by lot"
            options = {None: unchosen} | {name: name for name in groups}
            form.choice(
                cut_right(row, px(190), gap), "Group", options, self._group, self._set_group
            )
        for name, place, length, hint in (
            ("id", cut_left(row, px(260), gap), MAX_LABEL_LENGTH, "Participant id, not a name"),
            ("note", row, MAX_NOTE_LENGTH, "Note (optional)"),
        ):
            form.field(
                place,
                name,
                self._typed[name],
                max_length=length,
                hint=hint,
                on_change=partial(self._typed.__setitem__, name),
                on_enter=self._begin_typed,
            )
        row = cut_bottom(rest, px(theme.CONTROL_HEIGHT), px(theme.GAP))
        actions = {
            "Make report": (self._enrolled.rows, lambda: folder_actions.report(app, checkup.path)),
            "Evolve twins": (self._enrolled.rows, lambda: TwinsDialog(app, checkup.path).open()),
            "Merge in…": (True, lambda: folder_actions.merge_in(app, checkup.source)),
            "Withdraw…": (self._enrolled.selected, self._withdraw),
        }
        for text, (is_possible, action) in actions.items():
            form.button(cut_right(row, px(130), gap), text, action).is_enabled = bool(is_possible)
        form.label(row, f"Data: {checkup.path}", theme.SMALL_SIZE, theme.MUTED)
        form.add(self._enrolled.place(rest, app.scale))

    def _choose(self, offer: Offer) -> None:
        self._chosen, self._group = offer, None
        try:
            self.checkup = Checkup(offer)
            self._drives.set_rows(self.checkup.preview.by_condition())
        except UserError as error:
            self.checkup, self._fault = None, str(error)
        self.enter()
        self._offers.selected = offer

    def _withdraw(self) -> None:
        if self.checkup and self._enrolled.selected:
            folder_actions.withdraw(self.app, self.checkup.path, self._enrolled.selected)

    def _show_warnings(self) -> None:
        assert self.checkup
        self.app.push(WarningsDialog(self.app, self.checkup.preview.warnings))

    def _set_group(self, group: str | None) -> None:
        self._group = group

    def _begin_typed(self) -> None:
        self._begin(self._typed["id"], self._typed["note"])

    def _begin(self, participant_id: str, note: str = "") -> None:
        def arrive(trial: TrialFolder) -> None:
            arrival = Arrival(trial, participant_id, note, group=self._group)
            self._typed, self._group = {"id": "", "note": ""}, None
            ParticipantFlow(self.app, arrival).open(arrival.question)

        assert self.checkup
        source = self.checkup.source
        if is_trial(self.checkup.path):
            arrive(source.folder())
        else:  # the compared drivers must first drive every route many times
            self.app.push(Waiting(self.app, "Setting up the trial", source.folder, arrive))


class WarningsDialog(Dialog):
    def __init__(self, app: Context, warnings: list[str]) -> None:
        super().__init__(app)
        more = len(warnings) - MAX_WARNINGS
        rest = [f"`railsim trial check` lists {more} more."] * (more > 0)
        self.text = "\n\n".join(warnings[:MAX_WARNINGS] + rest)

    def build(self) -> None:
        height = paragraph(self.text, theme.BODY_SIZE, 820).height
        inside = self.open_box("Warnings", 880, height + 2 * theme.CONTROL_HEIGHT)
        close = cut_right(cut_bottom(inside, self.px(theme.CONTROL_HEIGHT)), self.px(120))
        self.form.button(close, "Close", self.back, "primary")
        self.form.label(inside, self.text, wraps=True)
