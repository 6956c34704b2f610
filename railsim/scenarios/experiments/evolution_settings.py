"""The sections of an experiment that describe its networks and how they evolve."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from railsim.files.checking import AnyCase, Checked, unknown
from railsim.scenarios.experiments.settings import Share
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import SENSOR_RANGES, Sensor
from railsim.sim.network.activations import Activation

MAX_POPULATION = 20_000
MAX_GENERATIONS = 1_000_000
MAX_NODES = 500
MAX_LINKS = 20_000


def _one_of(kind: str, known: list[str]) -> AfterValidator:
    def validate(name: str) -> str:
        if name not in known:
            raise ValueError(unknown(kind, name, known))
        return name

    return AfterValidator(validate)


def _has_width(limits: tuple[float, float]) -> tuple[float, float]:
    if not 1e-6 <= abs(limits[1] - limits[0]) <= 1e9:
        raise ValueError("a sensor's range needs two different readings, for 0 and for 1")
    return limits


SensorName = Annotated[str, AnyCase, _one_of("sensor", list(Sensor.__members__))]
OutputName = Annotated[str, AnyCase, _one_of("output", list(Output.__members__))]
ActivationName = Annotated[str, AnyCase, _one_of("activation", list(Activation.__members__))]
FitnessName = Annotated[Literal["economical", "thrifty", "professional", "paper", "score"], AnyCase]
SensorRange = Annotated[tuple[float, float], AfterValidator(_has_width)]


class NetworkSettings(Checked):
    sensors: tuple[SensorName, ...] = Field(min_length=1)
    outputs: tuple[OutputName, ...] = Field(min_length=1)
    ranges: dict[SensorName, SensorRange]
    activations: tuple[ActivationName, ...] = Field(min_length=1)
    outputs_feed_nodes: bool
    recurrent: bool

    def sensor_ranges(self) -> dict[str, tuple[float, float]]:
        return {name: self.ranges.get(name, SENSOR_RANGES[name]) for name in self.sensors}

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for name in set(self.sensors) & set(self.outputs):
            raise ValueError(f"'{name}' cannot be both a sensor and an output")
        return self


class NeatSettings(Checked):
    """Mutation, weights and species: the part that `--tuned` swaps."""

    initial_link_share: Share
    initial_weight_spread: float = Field(gt=0, le=100)
    max_weight: float = Field(gt=0, le=100)
    add_link_chance: Share
    delete_link_chance: Share
    add_node_chance: Share
    delete_node_chance: Share
    change_activation_chance: Share
    perturb_share: Share
    perturb_power: tuple[Annotated[float, Field(gt=0, le=100)], ...] = Field(min_length=1)
    replace_share: Share
    one_node_share: Share = 0
    reflex_share: Share = 0
    gene_cost: float = Field(0, ge=0, le=100)
    weight_cost: float = Field(0, ge=0, le=100)
    species_threshold: float = Field(gt=0, le=1000)
    target_species: int = Field(ge=0, le=1000)
    survival_share: float = Field(gt=0, le=1)
    elites: int = Field(ge=0, le=100)
    max_stagnation: int = Field(ge=1)

    @model_validator(mode="before")
    @classmethod
    def _pass_over_graft_share(cls, data: Any) -> Any:
        """Everything that railsim 0.1 saved has this setting."""
        is_table = isinstance(data, dict)
        return {key: data[key] for key in data if key != "graft_share"} if is_table else data


class Lesson(Checked):
    """Some of each generation's scenarios: the experiment's own, with `changes` made."""

    scenarios: int = Field(ge=1, le=1000)
    drawn_from: int = Field(250, ge=1, le=5000)  # how many different ones there are
    validation_routes: int = Field(0, ge=0, le=2000)  # others like them, to choose champions on
    from_generation: int = Field(0, ge=0)
    until_generation: int = Field(MAX_GENERATIONS, ge=0)
    changes: dict[str, Any] = Field(default_factory=dict)


class TuningSettings(Checked):
    """The last stage, which breeds near copies of one network to refine it."""

    from_generation: int = Field(ge=1)
    population: int = Field(48, ge=4, le=MAX_POPULATION, multiple_of=2)
    spread: float = Field(0.15, gt=0, le=10)  # the most that a copy typically changes a weight
    output_spread: float = Field(0.045, ge=0.001, le=10)  # and, by any one change, an output
    settling_generations: int = Field(200, ge=1)  # after three times this, it moves half as far
    shrinkage: float = Field(0.004, ge=0, le=1)  # how far each weight is drawn to 0, in spreads
    links: int = Field(80, ge=1, le=1000)  # the most that it keeps when it rewires
    trial_links: int = Field(24, ge=0, le=1000)
    trial_reflexes: int = Field(3, ge=0, le=100)
    rewire_every: int = Field(100, ge=1)


class FinishingSettings(Checked):
    """What changes once an evolution has run for long."""

    after_generation: int = Field(ge=1)  # counted as in the log, whatever lessons were cut short
    fitness: FitnessName
    settling_generations: int = Field(ge=1)  # these two take the place of tuning's
    links: int = Field(ge=1, le=1000)


class EvolutionSettings(Checked):
    population: int = Field(ge=10, le=MAX_POPULATION)
    generations: int = Field(ge=1, le=MAX_GENERATIONS)
    fitness: FitnessName
    lessons: tuple[Lesson, ...] = Field(min_length=1, max_length=100)
    screening_scenarios: int = Field(0, ge=0)  # after which only some go on; 0 for no screening
    go_on_share: float = Field(1, gt=0, le=1)
    mastery_fitness: float | None = None  # at which the next lessons begin early
    give_up_late_s: float = Field(gt=0)
    validate_every: int = Field(ge=1)
    validation_routes: int = Field(ge=1, le=2000)
    neat: NeatSettings
    tuning: TuningSettings | None = None
    finishing: FinishingSettings | None = None

    def after(self, generation: int) -> Self:
        """The settings in force once this many generations have been driven."""
        last = self.finishing
        if not last or generation < last.after_generation:
            return self
        changes = {"settling_generations": last.settling_generations, "links": last.links}
        tuning = self.tuning and self.tuning.model_copy(update=changes)
        return self.model_copy(update={"fitness": last.fitness, "tuning": tuning})

    def lessons_at(self, generation: int) -> list[tuple[int, Lesson]]:
        return [
            (index, lesson)
            for index, lesson in enumerate(self.lessons)
            if lesson.from_generation <= generation < lesson.until_generation
        ]

    @model_validator(mode="after")
    def _always_has_a_lesson(self) -> Self:
        for generation in {0, *(lesson.until_generation for lesson in self.lessons)}:
            if generation < MAX_GENERATIONS and not self.lessons_at(generation):
                raise ValueError(f"no lesson covers generation {generation}")
        return self
