"""Everything that an evolution needs to carry on exactly as if it had never stopped."""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from railsim.driving.brain import MAX_WEIGHT
from railsim.evolution.breeding.genes import Genes, brain_of, name_of
from railsim.files.checking import Checked
from railsim.files.versioned import Document
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.evolution_settings import ActivationName, NetworkSettings
from railsim.sim import PHYSICS_VERSION
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW
from railsim.sim.scenario import SCORE_VERSION

RULES = {"physics": PHYSICS_VERSION, "generator": GENERATOR_VERSION, "score": SCORE_VERSION}
"""The versions of all that a fitness depends on."""

MAX_NODE_NUMBER = 2**30

_Weight = Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]


class SavedGenes(Checked):
    nodes: list[tuple[str, ActivationName, _Weight]]  # the weight is its bias
    links: list[tuple[str, str, bool, _Weight]]  # source, target, delayed, weight

    @classmethod
    def of(cls, genes: Genes) -> SavedGenes:
        nodes, links = genes
        return cls.model_construct(
            nodes=[(name_of(n), Activation(kind).name, bias) for n, (kind, bias) in nodes.items()],
            links=[(name_of(a), name_of(b), late, w) for (a, b, late), w in links.items()],
        )

    def genes(self, network: NetworkSettings) -> Genes:
        """Raises ValueError or KeyError unless they make a sound network of this kind."""
        rows = {name: Sensor[name].value for name in network.sensors}
        rows |= {name: Output[name].value for name in network.outputs}
        for name, _, _ in self.nodes:
            if name not in network.outputs:
                if not 0 <= (number := int(name.removeprefix("h"))) < MAX_NODE_NUMBER:
                    raise KeyError(name)
                rows[name] = FIRST_HIDDEN_ROW + number
        nodes = {rows[name]: (Activation[kind].value, bias) for name, kind, bias in self.nodes}
        links = {(rows[a], rows[b], is_delayed): weight for a, b, is_delayed, weight in self.links}
        brain_of((nodes, links), network)  # refuses cycles and loose ends
        return nodes, links


class SavedSpecies(Checked):
    key: int
    created: int
    last_improved: int
    fitness_history: list[float]
    representative: int
    members: list[int] = Field(min_length=1)


class SavedTuner(Checked):
    centre: SavedGenes
    average: SavedGenes
    shape: list[list[float]]
    steps: int = Field(ge=0)

    @model_validator(mode="after")
    def _fits_its_genes(self) -> Self:
        count = len(self.centre.nodes) + len(self.centre.links)
        if {len(self.shape), *map(len, self.shape)} != {count}:
            raise ValueError(f"shape must have {count} entries each way")
        return self


class SavedPopulation(Checked):
    genomes: dict[int, SavedGenes]
    species: list[SavedSpecies] = Field(min_length=1)
    elites: list[int] = Field(default_factory=list)  # kept from the generation before
    threshold: float
    next_species: int
    next_node: int = Field(ge=0, le=MAX_NODE_NUMBER)
    tuner: SavedTuner | None = None

    @model_validator(mode="after")
    def _members_exist(self) -> Self:
        for species in self.species:
            if not self.genomes.keys() >= {species.representative, *species.members}:
                raise ValueError(f"species {species.key} names a genome that is not there")
        if sorted(key for each in self.species for key in each.members) != sorted(self.genomes):
            raise ValueError("every genome must be in one species")
        if self.tuner:
            kin = (self.tuner.centre, self.tuner.average, *self.genomes.values())
            if len({tuple(gene[:-1] for gene in (*g.nodes, *g.links)) for g in kin}) > 1:
                raise ValueError("every genome that is being tuned must have the same wiring")
        return self


class Leader(Checked):
    """The genome that has done best on the validation routes so far."""

    genes: SavedGenes
    generation: int
    validation_fitness: float


class Standing(Checked):
    """How far an evolution has got with its lessons."""

    skipped: int = Field(0, ge=0)  # generations of lessons that it had already mastered
    fitness: float = 0  # of the fittest genomes, lately


class Checkpoint(Document):
    KIND = "checkpoint"
    VERSION = 2
    LIMIT_MB = 256

    generation: int = Field(ge=0)  # how many are complete
    ticks: int = Field(ge=0)
    rules: dict[str, int]  # under which its leader was judged
    leader: Leader | None
    population: SavedPopulation
    standing: Standing = Standing()

    def to_data(self) -> dict[str, Any]:
        """Its parts go to the JSON writer as they are, since a copy of a population is large."""
        return {"format": f"railsim-{self.KIND}", "version": self.VERSION} | dict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any], source: object) -> Self:
        if data.get("version") == 1:
            with suppress(LookupError, TypeError, ValueError, AttributeError):  # refused below
                _name_version_1_rows(data)
        return super().from_data(data, source)


_VERSION_1_ROWS = """current_speed speed_limit signal_aspect distance_to_signal distance_to_station
    gradient visibility aws_alert fatigue stress route_familiarity cognitive_load sleepiness
    braking_demand at_station schedule_pressure speed_headroom next_speed_limit
    distance_to_next_stop attention throttle brake emergency_brake acknowledge_aws attention"""


def _name_version_1_rows(data: dict[str, Any]) -> None:
    names, kinds = _VERSION_1_ROWS.split(), ("sigmoid", "gauss", "tanh", "clamped")

    def name(row: int) -> str:
        return names[row] if 0 <= row < len(names) else f"h{row}"

    data["rules"] = {"physics": 1, "generator": 1, "score": 1}
    del data["population"]["random_state"], data["population"]["next_genome"]
    leaders = [data["leader"]["genes"]] if data["leader"] else []
    for genes in (*leaders, *data["population"]["genomes"].values()):
        genes["nodes"] = [[name(row), kinds[kind], bias] for row, kind, bias in genes["nodes"]]
        genes["links"] = [[name(a), name(b), *rest] for a, b, *rest in genes["links"]]
