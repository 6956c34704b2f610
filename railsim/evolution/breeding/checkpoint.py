"""Everything that a run needs to carry on exactly as if it had never stopped."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from railsim.driving.brain import MAX_WEIGHT
from railsim.evolution.breeding.genes import Genes
from railsim.files.checking import Checked
from railsim.files.versioned import Document
from railsim.sim.driver.sensors import SENSOR_COUNT
from railsim.sim.network.activations import Activation
from railsim.sim.network.wiring import LinkSpec, evaluation_order

_Word = Annotated[int, Field(ge=0, lt=2**32)]
_Node = Annotated[int, Field(ge=SENSOR_COUNT, lt=2**31)]
_Activation = Annotated[int, Field(ge=0, lt=len(Activation))]
_Weight = Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]


class SavedGenes(Checked):
    nodes: list[tuple[_Node, _Activation, _Weight]]  # the weight is its bias
    links: list[tuple[int, int, bool, _Weight]]  # source, target, delayed, weight

    @classmethod
    def of(cls, genes: Genes) -> "SavedGenes":
        nodes, links = genes
        return cls.model_construct(
            nodes=[(node, *gene) for node, gene in nodes.items()],
            links=[(*link, weight) for link, weight in links.items()],
        )

    def genes(self) -> Genes:
        return {row[0]: row[1:] for row in self.nodes}, {row[:3]: row[3] for row in self.links}

    @model_validator(mode="after")
    def _is_wired(self) -> Self:
        sources: dict[int, list[LinkSpec]] = {node: [] for node, _, _ in self.nodes}
        for source, target, is_delayed, _ in self.links:
            is_sensed = 0 <= source < SENSOR_COUNT and not is_delayed
            if target not in sources or not (source in sources or is_sensed):
                raise ValueError(f"the link from {source} to {target} has a missing end")
            sources[target].append((source, target, is_delayed))
        try:
            evaluation_order(list(sources), sources)
        except RecursionError:
            raise ValueError("links that are not delayed form a cycle") from None
        return self


class SavedSpecies(Checked):
    key: int
    created: int
    last_improved: int
    fitness_history: list[float]
    representative: int
    members: list[int] = Field(min_length=1)


class SavedPopulation(Checked):
    genomes: dict[int, SavedGenes]
    species: list[SavedSpecies] = Field(min_length=1)
    threshold: float
    next_genome: int
    next_species: int
    next_node: int
    random_state: tuple[
        Literal[3],
        Annotated[tuple[_Word, ...], Field(min_length=625, max_length=625)],
        float | None,
    ]

    @model_validator(mode="after")
    def _members_exist(self) -> Self:
        for species in self.species:
            if not self.genomes.keys() >= {species.representative, *species.members}:
                raise ValueError(f"species {species.key} names a genome that is not there")
        if any(row[0] >= self.next_node for genes in self.genomes.values() for row in genes.nodes):
            raise ValueError("next_node is already in use")
        return self


class Leader(Checked):
    """The genome that has done best on the validation routes so far."""

    genes: SavedGenes
    generation: int
    validation_fitness: float


class Checkpoint(Document):
    KIND = "checkpoint"
    LIMIT_MB = 256

    generation: int = Field(ge=0)  # how many are complete
    ticks: int = Field(ge=0)
    leader: Leader | None
    population: SavedPopulation
