"""How each placed event was met, by the participants in each condition and by each driver."""

from collections import Counter
from collections.abc import Sequence

from railsim.scenarios.experiments.event_settings import KINDS
from railsim.trials.measures.columns import Event
from railsim.trials.measures.run_measures import mean_of
from railsim.trials.report.dataset import Dataset

HEADINGS = {
    "speed_kmh": "Speed at the cue (km/h)",
    "brake_reaction_s": "Brake reaction (s)",
    "margin_m": "Stood short by (m)",
    "restart_s": "Restart (s)",
    "excess_kmh": "Over the limit (km/h)",
    "mean_speed_kmh": "Mean speed (km/h)",
}


def event_summaries(dataset: Dataset) -> dict[str, tuple[list[str], list[list[str]]]]:
    """By event: the headings of the measures that it has, and its rows."""
    met: dict[str, dict[str, list[Event]]] = {}
    drivers = [run for run in dataset.benchmarks if run.label.analysed]
    own = sorted(dataset.analysed_runs, key=lambda run: run.drive.number)
    sides = [(f"{dataset.who}: {run.drive.condition.name}", run) for run in own]
    for who, run in sides + [(run.label.participant, run) for run in drivers]:
        for event in run.events:
            if event.event in KINDS:
                title = f"{event.target} ({event.event.replace('_', ' ')})"
                met.setdefault(title, {}).setdefault(who, []).append(event)
    return {title: _table(by_side) for title, by_side in met.items()}


def _table(by_side: dict[str, list[Event]]) -> tuple[list[str], list[list[str]]]:
    everyone = [event for events in by_side.values() for event in events]
    columns = [column for column in HEADINGS if _mean(everyone, column) is not None]
    rows = []
    for who, events in by_side.items():
        results = Counter(str(event.result).replace("_", " ") for event in events)
        means = (_mean(events, column) for column in columns)
        rows.append(
            [
                who,
                ", ".join(f"{count} {result}" for result, count in results.most_common()),
                *("–" if mean is None else f"{mean:z.1f}" for mean in means),
            ]
        )
    return ["Who", "Results", *(HEADINGS[column] for column in columns)], rows


def _mean(events: Sequence[Event], column: str) -> float | None:
    """An event that was never reached has no cue, so its row's speed is that of the run's end."""
    return mean_of(getattr(each, column) for each in events if each.result != "not_reached")
