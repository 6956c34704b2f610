"""A finished run, to play, seek through, take over and export."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from railsim.driving.drivers import NetworkDriver
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.playback.playhead import RATE_NAMES, Playhead, next_rate
from railsim.ui.playback.replay import Replay
from railsim.ui.playback.surgery import Surgery
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.watch.surgery_controls import SurgeryControls
from railsim.ui.screens.watch.timeline import Timeline
from railsim.ui.screens.watch.video import VideoDialog
from railsim.ui.text import draw_text, minutes_and_seconds
from railsim.ui.views.commentary import draw_replay
from railsim.ui.views.panes import ARRANGEMENTS, Arrangement, RunViews
from railsim.ui.views.world.viewpoints import CAMERAS
from railsim.ui.widgets.base import is_key
from railsim.ui.widgets.buttons import Button
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top

SEEK_S = 10.0
RACING_RATE = 32.0


class ReplayScreen(Screen):
    about = (
        "A champion is a small neural network that nobody programmed. It was bred: many networks "
        "drove, the best had offspring with small changes, and so on for generations.\n\nIts brain "
        "shows sensors on the left and controls on the right. It reads signals only as well as its "
        "attention allows, and attention tires it. Click a link or node to cut it, and it drives "
        "on against the ghost of its intact self.\n\nOn the timeline, rings are stations, squares "
        "are reds and triangles are incidents. The wheel zooms the track view. Rest the pointer on "
        "anything to have it explained."
    )

    def __init__(self, app: Context, replay: Replay, time_s: float = 0.0) -> None:
        super().__init__(app)
        self.arrangement: Arrangement = "overview"
        self.views = RunViews()
        self.show(replay, time_s)

    def show(self, replay: Replay, time_s: float = 0.0) -> None:
        self.replay = replay
        self.playhead = Playhead(replay.end_s)
        self.playhead.seek(time_s)
        self.surgery: Surgery | None = None
        self.views.connectome.contrast = None
        if replay.has_brain and isinstance(replay.driver, NetworkDriver):
            self.surgery = Surgery(replay, replay.driver)
        self.rebuild()

    def show_surgery(self, surgery: Surgery) -> None:
        self.replay = surgery.replay
        self.playhead.end_s = self.replay.end_s
        self.playhead.seek(self.playhead.time_s)
        self.rebuild()

    def build(self) -> None:
        px, rest = self.px, self.area.copy()
        bar = cut_bottom(rest, px(74)).inflate(-px(2 * theme.GAP), 0)
        self.views.arrange(self.arrangement, rest, self.app.scale, self.replay.has_brain)
        line = cut_top(bar, px(32))
        self.timeline = self.form.add(Timeline(line, self.app.scale, self.replay, self.playhead))
        row = cut_top(bar, px(theme.CONTROL_HEIGHT))
        self._build_transport(row)
        self._build_offers(row)
        explainer = Explainer(self.app)
        if surgery := self.surgery:
            show = partial(self.show_surgery, surgery)
            controls = SurgeryControls(self, surgery, self.views, self.playhead, show)
            explainer.ask(self.form.add(controls).explanations_at)
        explainer.ask(self.views.explanations_at)
        explainer.spares = self.views.panes.get("connectome", explainer.spares)
        self._build_cameras()
        self.build_overlays()
        self.form.add(explainer)

    def build_overlays(self) -> None:
        """Widgets that lie over the views."""

    def build_origin(self, place: pygame.Rect) -> None:
        """The buttons that lead to another run."""
        self.form.button(place, "Back to the debrief", self.back, icon="left")

    def _build_transport(self, row: pygame.Rect) -> None:
        px, form, playhead = self.px, self.form, self.playhead

        def add(icon: str, tip: str, on_press: Callable[[], object]) -> Button:
            return form.button(cut_left(row, row.height, px(4)), "", on_press, icon=icon, tip=tip)

        add("previous", "Previous marker", partial(self.timeline.jump, -1))
        self._play = add("pause", "Play or pause", playhead.toggle)
        add("next", "Next marker", partial(self.timeline.jump, 1))
        set_rate = partial(setattr, playhead, "rate")
        place = cut_left(row, px(84), px(4))
        self._rate = form.choice(place, "Speed", RATE_NAMES, playhead.rate, set_rate)
        self._clock = cut_left(row, px(126), px(4))
        form.segments(cut_left(row, px(320)), "View", ARRANGEMENTS, self.arrangement, self._arrange)

    def _build_cameras(self) -> None:
        px, cab = self.px, self.views.cab
        corner = self.views.panes["cab"].move(px(8), px(8)).topleft
        place, choose = pygame.Rect(corner, (px(190), px(28))), partial(setattr, cab, "camera")
        self._camera = self.form.segments(place, "Camera", CAMERAS, cab.camera, choose)

    def _build_offers(self, row: pygame.Rect) -> None:
        px, form = self.px, self.form
        tip = f"Drive from here yourself ({self.app.keymap.label(Action.SWAP_DRIVER)})"
        place = cut_right(row, px(162), px(12))
        form.button(place, "Take the controls", self.take_over, "primary", tip=tip)
        for icon, tip, on_press in (
            ("video", "Save a video", self._export_video),
            ("camera", "Save a screenshot", self.app.take_screenshot),
        ):
            form.button(cut_right(row, row.height, px(4)), "", on_press, icon=icon, tip=tip)
        form.button(
            cut_right(row, px(104), px(4)), "Scorecard", lambda: self.app.debrief(self.replay)
        )
        self.build_origin(cut_right(row, px(232)))

    def handle(self, event: pygame.Event) -> bool:
        action = self.app.keymap.pressed(event)
        if not action and is_key(event, pygame.K_HOME, pygame.K_END):
            self.playhead.seek(0.0 if event.key == pygame.K_HOME else self.playhead.end_s)
        elif action and (respond := self._responses().get(action)):
            respond()
        elif is_key(event, pygame.K_SPACE):
            self.playhead.toggle()
        else:
            return self.views.zoom(event, self.app.pointer)
        return True

    def update(self, elapsed_s: float) -> None:
        playhead = self.playhead
        playhead.advance(elapsed_s)
        rate = playhead.rate if playhead.is_playing else 0.0
        self.views.is_racing = rate >= RACING_RATE
        self.app.sound.update(self.replay.moment(playhead.time_s), rate)

    def draw(self, surface: pygame.Surface) -> None:
        playhead, scale = self.playhead, self.app.scale
        draw_replay(surface, self.views, self.replay, playhead.time_s, scale)
        self._play.icon = "pause" if playhead.is_playing else "play"
        self._rate.value, self._camera.value = playhead.rate, self.views.cab.camera
        clock = f"{minutes_and_seconds(playhead.time_s)} / {minutes_and_seconds(playhead.end_s)}"
        start = self._clock.move(self.px(8), 0).midleft
        draw_text(surface, clock, self.px(theme.BODY_SIZE), theme.MUTED, midleft=start)

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        keys = self.app.keymap.shortcuts(*self._responses())
        fixed = ("Home or End", "Start or end of the run"), ("Ctrl+Z", "Undo the last surgery")
        return [("Space", "Play or pause"), *keys, *fixed]

    def take_over(self) -> None:
        """From the start, if there is nothing left to drive."""
        time_s = (
            0.0 if self.playhead.is_at_end and self.replay.run.is_over else self.playhead.time_s
        )
        self.app.take_over(self.replay, time_s, self.show)

    def _responses(self) -> dict[Action, Callable[[], object]]:
        playhead, names = self.playhead, list(ARRANGEMENTS)
        return {
            Action.PAUSE: playhead.toggle,
            Action.SWAP_DRIVER: self.take_over,
            Action.SLOWER: lambda: setattr(playhead, "rate", next_rate(playhead.rate, -1)),
            Action.FASTER: lambda: setattr(playhead, "rate", next_rate(playhead.rate, 1)),
            Action.REWIND: lambda: playhead.seek(playhead.time_s - SEEK_S),
            Action.SKIP: lambda: playhead.seek(playhead.time_s + SEEK_S),
            Action.PREVIOUS_MARK: partial(self.timeline.jump, -1),
            Action.NEXT_MARK: partial(self.timeline.jump, 1),
            Action.CAMERA: self.views.cab.next_camera,
            Action.VIEW: partial(
                self._arrange, names[names.index(self.arrangement) + 1 - len(names)]
            ),
        }

    def _arrange(self, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        self.rebuild()

    def _export_video(self) -> None:
        self.app.push(
            VideoDialog(
                self.app, self.replay, self.playhead, self.arrangement, self.views.cab.camera
            )
        )
