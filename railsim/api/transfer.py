"""The transfer table: how each driver does on each family of routes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from railsim.api.evaluation import scorecards, workers_for
from railsim.driving.scorecard import Summary, summarise
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.experiments.families import as_used_to
from railsim.scenarios.planning.gradients import ImpossibleLineError
from railsim.storage.catalogue import Entrant


class Cell(NamedTuple):
    family: str
    driver: str
    summary: Summary | None
    refusal: str | None  # why the family's train cannot run there


def transfer_cells(
    entrants: Mapping[str, Entrant], families: Mapping[str, Experiment], seeds: range
) -> Iterator[Cell]:
    """Family by family. Every driver meets the same test routes."""
    for family, experiment in families.items():
        for name, entrant in entrants.items():
            railway = as_used_to(experiment, entrant.experiment)
            try:
                cards = list(scorecards(entrant.driver, railway, seeds, workers_for(len(seeds))))
            except ImpossibleLineError as error:
                yield Cell(family, name, None, str(error))
            else:
                yield Cell(family, name, summarise(cards), None)
