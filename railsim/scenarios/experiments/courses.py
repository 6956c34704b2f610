"""The two short runs that everyone drives alike: the tutorial and the challenge."""

from typing import NamedTuple

from railsim.scenarios.experiments.experiment import Experiment, load_experiment


class Course(NamedTuple):
    name: str
    length_km: float
    seed: int
    clock_h: float
    has_train_ahead: bool

    def experiment(self) -> Experiment:
        return load_experiment().varied(
            name=self.name,
            description="Cautions, a signal held at red and a station, in clear weather",
            world={"weather": "clear", "clock_h": [self.clock_h] * 2},
            route={"length_km": self.length_km, "stations": 1, "limits_kmh": [60, 80]},
        )


TUTORIAL = Course("tutorial", 2.8, 17, 10.0, has_train_ahead=False)
CHALLENGE = Course("challenge", 1.5, 2, 16.0, has_train_ahead=True)
