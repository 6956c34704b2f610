"""`railsim trouble`."""

from railsim.cli import options


def trouble(
    driver: options.DriverArgument,
    experiment: options.ExperimentOption = None,
    routes: options.RoutesOption = 1000,
    seed: options.SeedOption = 0,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    weather: options.WeatherOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Send a driver over many test routes, and say where it gets into trouble."""
    from railsim.cli.output import console, print_json, print_table, tell, with_progress
    from railsim.driving.scorecard import summarise
    from railsim.scenarios.experiments.experiment import railway_of
    from railsim.storage.catalogue import open_driver, open_journey
    from railsim.twins.trouble import Survey

    entrant = open_driver(driver)
    chosen = railway_of(experiment or entrant.experiment, route, train, weather)
    survey = Survey(entrant.driver)
    for number in with_progress(range(seed, seed + routes), "Driving", routes):
        survey.drive(open_journey(chosen, number))
    summary, troubles = summarise(survey.cards), survey.troubles()
    if entrant.champion and (twin := entrant.champion.twin):
        tell(f"{twin.description}. {twin.trust}")
    if as_json:
        found = [t._asdict() | {"mishaps": [m._asdict() for m in t.mishaps]} for t in troubles]
        print_json({"summary": summary.model_dump(), "troubles": found})
        return
    title = f"{entrant.driver.name} on {chosen.name}: {summary.clean_share:.1%} of {routes:,} clean"
    if not troubles:
        console().print(f"{title}, and no trouble.")
        return
    rows = [
        (
            each.label,
            f"{each.runs:,}",
            each.where,
            f"--seed {each.mishaps[0].seed}, at {each.mishaps[0].position_m / 1000:.1f} km",
        )
        for each in troubles
    ]
    print_table(title, rows, ("Trouble", "Runs", "Often", "The fastest case"))
    console().print("To see a case, give its --seed and these options to `railsim replay`.")
