"""A call in a process of its own, which tells how it is getting on."""

import time
from collections.abc import Callable
from typing import Any

from railsim.processes.background_call import BackgroundCall
from railsim.processes.spawning import SPAWN

type Tell[News] = Callable[[Callable[[], News]], None]
"""Takes a way to get the news, which it uses only when some is due."""
TELL_EVERY_S = 0.25


class WatchedCall[Result, News](BackgroundCall[Result]):
    def __init__(self, function: Callable[[Tell[News]], Result]) -> None:
        self._inbox, self._outbox = SPAWN.Pipe(duplex=False)
        super().__init__(_call, function, self._outbox)

    def news(self) -> News | None:
        """The latest, if any has come since the last time. Unread news holds the call up."""
        latest = None
        while self._inbox.poll():
            latest = self._inbox.recv()
        return latest


def _call[Result, News](function: Callable[[Tell[News]], Result], outbox: Any) -> Result:
    due_s = 0.0

    def tell(news: Callable[[], News]) -> None:
        nonlocal due_s
        if time.monotonic() >= due_s:
            outbox.send(news())
            due_s = time.monotonic() + TELL_EVERY_S

    return function(tell)
