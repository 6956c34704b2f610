"""`railsim evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options

if TYPE_CHECKING:
    from railsim.driving.scorecard import Summary

MAX_ROUTES = 100_000


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    driver: options.DriverArgument,
    experiment: options.ExperimentOption = None,
    routes: Annotated[int, typer.Option(min=1, max=MAX_ROUTES, help="How many to drive.")] = 100,
    seed: options.SeedOption = 0,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    weather: options.WeatherOption = None,
    workers: options.WorkersOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Score a driver on test routes, numbered from --seed."""
    from railsim.api.evaluation import scorecards, workers_for
    from railsim.cli.output import print_json, print_table, with_progress
    from railsim.driving.scorecard import summarise
    from railsim.scenarios.experiment import load_experiment
    from railsim.storage import catalogue

    entrant = catalogue.open_driver(driver)
    chosen = load_experiment(experiment) if experiment else entrant.experiment
    chosen = chosen.overridden(route=route, train=train, weather=weather)
    seeds = range(seed, seed + routes)
    runs = scorecards(entrant.driver, chosen, seeds, workers or workers_for(routes))
    cards = list(with_progress(runs, "Driving", routes))
    summary = summarise(cards)
    if as_json:
        print_json({"summary": summary.model_dump(), "runs": [card.model_dump() for card in cards]})
    else:
        place = chosen.line.to_route().name if chosen.line else chosen.name
        print_table(f"{entrant.driver.name} on {place}: {chosen.train.name}", summary_rows(summary))


def summary_rows(summary: "Summary") -> list[tuple[str, str]]:
    error_m = summary.median_stop_error_m
    return [
        ("Test routes", f"{summary.routes:,}"),
        ("Mean score", f"{summary.mean_score:.1f}"),
        ("Clean runs", f"{summary.clean_share:.2%}"),
        ("Runs with a red passed, crash or missed AWS", f"{summary.unsafe_runs:,}"),
        ("Signals passed at danger", f"{summary.signals_passed_at_danger:,}"),
        ("Stops made", f"{summary.stops_share:.2%}"),
        ("Median stop error", "none made" if error_m is None else f"{error_m:.2f} m"),
        ("Mean overspeed", f"{summary.mean_overspeed_s:.1f} s"),
        ("Mean running time", f"{summary.mean_running_time_s / 60:.2f} min"),
        ("Mean lateness at the end", f"{summary.mean_lateness_s / 60:+.1f} min"),
        ("Mean attention", f"{summary.mean_attention:.2f}"),
    ]
