"""The contest for an evolution's championship, and the champion's file."""

from functools import cache, partial
from pathlib import Path

from railsim.driving.drivers import NetworkDriver
from railsim.driving.scorecard import scorecard_of, summarise
from railsim.evolution.breeding.checkpoint import Leader, SavedGenes
from railsim.evolution.breeding.genes import brain_of
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.runs.folder import EvolutionFolder, EvolutionPlan
from railsim.evolution.scoring.heat import Heat, Results
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion


class Championship:
    def __init__(self, plan: EvolutionPlan) -> None:
        self.leader: Leader | None = None
        self.is_outdated = False  # the title was won under other rules, or another fitness
        self.test_journey = cache(partial(open_journey, plan.experiment))
        self._plan = plan

    def contest(self, heat: Heat, contenders: list[Genome], generation: int) -> Results:
        """The best contender takes the title if it beats the leader, on the heat's routes."""
        if self.is_outdated and self.leader:
            holder = Genome(0, self.leader.genes.genes(self._plan.experiment.network))
            contenders, self.leader = [holder, *contenders], None
        self.is_outdated = False
        results = heat.results(contenders)
        means = results.fitness.mean(axis=1)
        if not self.leader or means.max() > self.leader.validation_fitness:
            genes = SavedGenes.of(contenders[means.argmax()].genes)
            self.leader = Leader(genes=genes, generation=generation, validation_fitness=means.max())
        return results

    def save_leader(self, folder: EvolutionFolder, test_routes: int) -> Path:
        leader, plan, experiment = self.leader, self._plan, self._plan.experiment
        assert leader
        genes = leader.genes.genes(experiment.network)
        driver = NetworkDriver(brain_of(genes, experiment.network, experiment.driver.limits))
        journeys = map(self.test_journey, range(test_routes))
        champion = Champion(
            name=f"{experiment.name:.150} seed {plan.seed}, generation {leader.generation}",
            created=plan.created,  # so that a resumed run writes the very same file
            command=plan.command,
            seed=plan.seed,
            generation=leader.generation,
            validation_fitness=leader.validation_fitness,
            test=summarise([scorecard_of(each, driver.drive(each).trace) for each in journeys]),
            brain=driver.brain,
            experiment=experiment,
        )
        return folder.save_champion(champion)
