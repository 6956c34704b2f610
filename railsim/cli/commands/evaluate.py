"""`railsim evaluate`."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options

if TYPE_CHECKING:
    from railsim.driving.scorecard import Scorecard


def evaluate(
    driver: options.DriverArgument,
    experiment: options.ExperimentOption = None,
    routes: options.RoutesOption = 100,
    seed: options.SeedOption = 0,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    weather: options.WeatherOption = None,
    workers: options.WorkersOption = None,
    least_energy: Annotated[
        bool, typer.Option("--least-energy", help="Also work out the least that each run needs.")
    ] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Score a driver on test routes, numbered from --seed."""
    from railsim.api.evaluation import ScorecardWithLeastEnergy, scorecards, workers_for
    from railsim.cli.output import print_json, print_summary, with_progress
    from railsim.driving.scorecard import summarise
    from railsim.scenarios.experiments.experiment import railway_of
    from railsim.storage import catalogue

    entrant = catalogue.open_driver(driver)
    chosen = railway_of(experiment or entrant.experiment, route, train, weather)
    seeds = range(seed, seed + routes)
    workers = workers or workers_for(routes, least_energy=least_energy)
    runs = scorecards(entrant.driver, chosen, seeds, workers, least_energy=least_energy)
    cards = list(with_progress(runs, "Driving", routes))
    summary = summarise(cards)
    if as_json:
        print_json({"summary": summary.model_dump(), "runs": [card.model_dump() for card in cards]})
    else:
        place = chosen.line.to_route().name if chosen.line else chosen.name
        used_kwh = sum(card.energy_kwh for card in cards) / routes
        rows = [("Mean traction energy", f"{used_kwh:,.1f} kWh")]
        if least := [x.least_energy_kwh for x in cards if isinstance(x, ScorecardWithLeastEnergy)]:
            rows.append(("Mean least energy", f"{sum(least) / routes:,.1f} kWh"))
            rows.append(("Energy over the least", _share_over(used_kwh, sum(least) / routes)))
        rows += _event_rows(cards)
        print_summary(f"{entrant.driver.name} on {place}: {chosen.train.name}", summary, rows)


def _event_rows(cards: list[Scorecard]) -> list[tuple[str, str]]:
    results: dict[str, Counter[str]] = defaultdict(Counter)
    for card in cards:
        for response in card.events:
            results[response.name][response.result.replace("_", " ")] += 1
        if task := card.task:
            results["Own calls"].update({"answered": task.hits, "missed": task.misses})
    return [
        (name, ", ".join(f"{count} {result}" for result, count in counts.most_common()))
        for name, counts in results.items()
    ]


def _share_over(used_kwh: float, least_kwh: float) -> str:
    return f"{used_kwh / least_kwh - 1:+.1%}" if least_kwh else "none is needed"
