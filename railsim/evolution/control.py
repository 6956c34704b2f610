"""The one evolution that a window may have going, whichever screen is showing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from railsim.evolution.processes import default_workers

if TYPE_CHECKING:  # these import neat-python, which the window's start need not wait for
    from railsim.evolution.background import BackgroundEvolution
    from railsim.evolution.run_folder import RunFolder


def background_workers() -> int:
    """As many as the command line uses, but with a core left for the window."""
    return max(1, min(default_workers(), (os.cpu_count() or 1) - 1))


class EvolutionControl:
    def __init__(self) -> None:
        self.current: BackgroundEvolution | None = None
        self._holds = 0
        self._was_paused = False

    @property
    def is_running(self) -> bool:
        return bool(self.current and self.current.is_running)

    @property
    def status(self) -> str:
        """A few words for any screen to show, or none when there is nothing to say."""
        if self.current and self.current.error:
            return "Evolution failed"
        if not (self.current and self.current.is_running):
            return ""
        doing = "Evolution paused" if self.current.is_paused else "Evolving"
        return f"{doing}: generation {self.current.generation} of {self.current.plan.generations}"

    def start(self, folder: "RunFolder", workers: int) -> None:
        """Evolve a planned or an interrupted run, in place of any that is going."""
        from railsim.evolution.background import BackgroundEvolution

        self.close()
        self.current = BackgroundEvolution(folder, workers)

    def poll(self) -> None:
        if self.current:
            self.current.poll()

    def hold(self) -> None:
        """Keep the machine quiet until `release`, which leaves a user's own pause in place."""
        self._holds += 1
        if self._holds == 1 and self.current:
            self._was_paused = self.current.is_paused
            self.current.pause()

    def release(self) -> None:
        if self._holds == 1 and self.current and not self._was_paused:
            self.current.resume()
        self._holds = max(0, self._holds - 1)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self.release()

    def close(self) -> None:
        if self.current:
            self.current.close()
