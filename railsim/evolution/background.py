"""An evolution in a process of its own, for the window to start, watch, pause and stop."""

import atexit
import ctypes
import os
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from railsim.evolution.race import Race, pick_racers
from railsim.evolution.runs.folder import EvolutionFolder, LogRow
from railsim.evolution.trainer import Progress, Trainer
from railsim.files.errors import UserError
from railsim.processes.spawning import SPAWN, default_workers, live_as_child

STOP_GRACE_S = 3.0
DIED = "The evolution process died. Its work is saved, and can be continued."
_RUN, _PAUSE, _STOP = "run", "pause", "stop"
# Below the window, but not the lowest, at which any other busy program starves the run.
NICENESS, _WINDOWS_BELOW_NORMAL = 10, 0x4000


def background_workers() -> int:
    """As many as the command line uses, but with a core left for the window."""
    return max(1, min(default_workers(), (os.cpu_count() or 1) - 1))


class BackgroundEvolution:
    """Call `poll` each frame; the attributes then hold all that it has done so far."""

    def __init__(self, folder: EvolutionFolder) -> None:
        """The evolution as its folder has it. Nothing evolves until `start`."""
        self.folder = folder
        self.plan = folder.plan()
        self.rows: list[LogRow] = folder.log()
        self.champions: list[Path] = folder.champion_paths()
        self.races: dict[int, Race] = {}  # for each generation that was seen to crown a champion
        self.error = self.notice = ""  # a notice is news that does not stop it
        self.is_running = self.is_stopping = self.has_begun = False
        self._is_paused_by_user = self._is_error_taken = False
        self._holds = 0

    @property
    def generation(self) -> int:
        return self.rows[-1].generation if self.rows else 0

    @property
    def is_paused(self) -> bool:
        """A pause takes effect when the generation in hand is done."""
        return self.is_running and (self._is_paused_by_user or self._holds > 0)

    def start(self, workers: int) -> None:
        """Begin, or go on from the checkpoint."""
        self.close()
        self.plan, self.error = self.folder.plan(), ""
        self._pipe, far_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_evolve, args=(self.folder.path, workers, far_end))
        self._process.start()
        far_end.close()
        _lower_priority(self._process)
        self.is_running = True
        self.is_stopping = self.has_begun = self._is_error_taken = False
        self._inbox: SimpleQueue[Progress | Race | str | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.close)  # otherwise Python would wait for the whole run
        self.resume()

    def poll(self) -> None:
        while self.is_running and not self._inbox.empty():
            self._take(self._inbox.get())

    def take_error(self) -> str:
        """The error, the first time that it is asked for."""
        was_taken, self._is_error_taken = self._is_error_taken, bool(self.error)
        return "" if was_taken else self.error

    def pause(self) -> None:
        self._is_paused_by_user = True
        self._send_order()

    def resume(self) -> None:
        self._is_paused_by_user = False
        self._send_order()

    def hold(self) -> None:
        """Keep the machine quiet until `release`, which leaves a user's own pause in place."""
        self._holds += 1
        self._send_order()

    def release(self) -> None:
        self._holds = max(0, self._holds - 1)
        self._send_order()

    def stop(self) -> None:
        """Ask for a checkpoint and an end. `is_running` turns false a moment later."""
        self.is_stopping = True
        self._send_order()
        if self.is_running and not self.has_begun:
            self._process.kill()  # it may be compiling, and has nothing to save

    def close(self) -> None:
        """Stop, and wait until no process is left."""
        self.stop()
        if self.is_running:
            self._process.join(STOP_GRACE_S)
            self._process.kill()
        while self.is_running:
            self._take(self._inbox.get())

    def _send_order(self) -> None:
        if self.is_running:
            with suppress(OSError):  # it has just ended
                self._pipe.send(_STOP if self.is_stopping else _PAUSE if self.is_paused else _RUN)

    def _listen(self) -> None:
        """In a thread, so that no frame waits for the rest of a half-sent message."""
        with suppress(EOFError, OSError):
            # On Windows, a child killed before it takes its end of the pipe gives no end-of-file.
            while wait([self._pipe, self._process.sentinel]) and self._pipe.poll():
                self._inbox.put(self._pipe.recv())
        self._process.join()
        self._inbox.put(None)

    def _take(self, message: Progress | Race | str | None) -> None:
        if isinstance(message, Progress):
            self.has_begun, self.notice = True, message.notice or self.notice
            while self.generation >= message.row.generation:
                self.rows.pop()  # lived again, after a kill
            self.rows.append(message.row)
            if message.new_champion and message.new_champion not in self.champions:
                self.champions.append(message.new_champion)
        elif isinstance(message, Race):
            self.races[message.generation] = message
        elif message is not None:
            self.error = message
        else:
            self._pipe.close()
            atexit.unregister(self.close)
            if self._process.exitcode and not (self.error or self.is_stopping):
                self.error = DIED
            self.is_running = False


def _lower_priority(process: BaseProcess) -> None:
    """Its threads inherit this, so the window always gets a core first."""
    if sys.platform == "win32":
        handle = ctypes.c_void_p(process.sentinel)
        ctypes.windll.kernel32.SetPriorityClass(handle, _WINDOWS_BELOW_NORMAL)
    elif process.pid:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)


def _evolve(path: Path, workers: int, pipe: Any) -> None:
    live_as_child()
    with suppress(EOFError, ConnectionError):  # the window has gone
        try:
            _train(Trainer(EvolutionFolder(path)), workers, pipe)
        except UserError as error:
            pipe.send(str(error))


def _train(trainer: Trainer, workers: int, pipe: Any) -> None:
    def carry_on(progress: Progress) -> bool:
        if progress.new_champion:
            pipe.send(pick_racers(trainer.population, trainer.experiment, trainer.generation))
        pipe.send(progress)
        order = _RUN
        while order == _PAUSE or (order == _RUN and pipe.poll()):
            order = pipe.recv()
        return order == _RUN

    trainer.run(workers, carry_on)
