"""An evolution in a process of its own, for the window to start, watch, pause and stop."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from railsim.evolution.processes import SPAWN, live_as_child
from railsim.evolution.race import RACE_SEED, Race, run_race
from railsim.evolution.run_folder import LogRow, RunFolder
from railsim.evolution.trainer import Progress, Trainer
from railsim.files.errors import UserError
from railsim.storage.catalogue import open_journey

RACE_EVERY_S = 3.0
STOP_GRACE_S = 3.0
_RUN, _PAUSE, _STOP = "run", "pause", "stop"


class BackgroundEvolution:
    """Call `poll` each frame; the attributes then hold all that the run has done so far."""

    def __init__(self, folder: RunFolder, workers: int) -> None:
        self.folder = folder
        self.plan = folder.plan()
        self.rows: list[LogRow] = folder.log()
        self.champions: list[Path] = folder.champion_paths()
        self.race: Race | None = None
        self.error: str | None = None
        self.is_paused = False
        self.is_running = True
        self._pipe, far_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_evolve, args=(folder.path, workers, far_end))
        self._process.start()
        far_end.close()

    @property
    def generation(self) -> int:
        return self.rows[-1].generation if self.rows else 0

    def poll(self) -> None:
        try:
            while self.is_running and self._pipe.poll():
                self._take(self._pipe.recv())
        except (EOFError, OSError):
            self._process.join(STOP_GRACE_S)
            self.is_running = False
            if self._process.exitcode and not self.error:
                self.error = "The evolution process died. The run is saved and can be continued."

    def pause(self) -> None:
        self.is_paused = True
        self._tell(_PAUSE)

    def resume(self) -> None:
        self.is_paused = False
        self._tell(_RUN)

    def stop(self) -> None:
        """Ask for a checkpoint and an end. `is_running` turns false a moment later."""
        self.is_paused = False
        self._tell(_STOP)

    def close(self) -> None:
        """Stop, and wait until no process is left."""
        self.stop()
        deadline_s = time.monotonic() + STOP_GRACE_S
        while self.is_running and time.monotonic() < deadline_s:
            self.poll()
            time.sleep(0.01)
        self._process.kill()
        self._process.join()
        self.is_running = False

    def _tell(self, order: str) -> None:
        with suppress(OSError):  # it has already ended
            self._pipe.send(order)

    def _take(self, message: Progress | Race | str) -> None:
        if isinstance(message, Progress):
            while self.rows and self.rows[-1].generation >= message.row.generation:
                self.rows.pop()  # lived again, after a kill
            self.rows.append(message.row)
            if message.new_champion and message.new_champion not in self.champions:
                self.champions.append(message.new_champion)
        elif isinstance(message, Race):
            self.race = message
        else:
            self.error = message


def _evolve(path: Path, workers: int, pipe: Any) -> None:
    live_as_child()
    if hasattr(os, "nice"):
        os.nice(15)  # workers inherit it, so the window always gets a core first
    try:
        trainer = Trainer(RunFolder(path))
        journey = open_journey(trainer.experiment, RACE_SEED, "validation")
        race_due_s = 0.0

        def carry_on(progress: Progress) -> bool:
            nonlocal race_due_s
            pipe.send(progress)
            if time.monotonic() >= race_due_s:
                race_due_s = time.monotonic() + RACE_EVERY_S
                population = trainer.population
                pipe.send(run_race(population, trainer.experiment, journey, trainer.generation))
            order = _RUN
            while order == _PAUSE or (order == _RUN and pipe.poll()):
                order = pipe.recv()
            return order == _RUN

        trainer.run(workers, carry_on)
    except UserError as error:
        pipe.send(str(error))
    except (EOFError, ConnectionError):
        pass  # the window has gone
