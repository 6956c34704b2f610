"""The inspect screen's slow work, which goes on in other processes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from railsim.files.writing import claim
from railsim.processes.background_call import BackgroundCall
from railsim.storage.champion import Champion


class BackgroundCalls:
    """At most one for each purpose: a new one replaces the last."""

    def __init__(self) -> None:
        self._running: dict[str, tuple[BackgroundCall[Any], Callable[[Any], object]]] = {}

    def __contains__(self, purpose: str) -> bool:
        return purpose in self._running

    def start[Result](
        self, purpose: str, work: Callable[[], Result], on_done: Callable[[Result], object]
    ) -> None:
        self.abandon(purpose)
        self._running[purpose] = BackgroundCall(work), on_done

    def poll(self) -> None:
        for purpose, (call, on_done) in list(self._running.items()):
            if call.is_done:
                del self._running[purpose]
                on_done(call.result())

    def abandon(self, *purposes: str) -> None:
        """Those named, or all."""
        for purpose in self._running.keys() & (purposes or self._running.keys()):
            self._running.pop(purpose)[0].abandon()


def draw_diagram(champion: Champion, wanted: Path) -> str:
    """Runs in a worker, which alone pays for importing matplotlib."""
    from railsim.analysis.brain_pictures import save_diagram

    path = claim(wanted)
    save_diagram(champion, path)
    return f"Saved {path}"
