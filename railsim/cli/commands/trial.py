"""`railsim trial`."""

import gc
import math
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError

ProtocolArgument = Annotated[
    str,
    typer.Argument(
        metavar="PROTOCOL", help="demo, distraction, full, a TOML file, or a trial's folder."
    ),
]
FolderArgument = Annotated[Path, options.path_argument("DIR", "A trial folder.")]
IdOption = Annotated[str, typer.Option("--participant", metavar="ID", help="A pseudonymous id.")]

app = typer.Typer(help="Put people and champions through the same drives.")


@app.command()
def check(protocol: ProtocolArgument, as_json: options.JsonOption = False) -> None:
    """Check a protocol, and say how long it will take."""
    from railsim.cli.output import console, print_json, print_table
    from railsim.trials.running.opening import open_source

    preview = open_source(protocol).preview()
    if as_json:
        print_json(preview.model_dump())
        return
    headings = ("Condition", "Setting", "Minutes", "Horns", *preview.courses[0].scores)
    rows = [
        (
            drive.condition,
            drive.setting,
            f"{drive.timetable_s / 60:.1f}",
            str(drive.horns),
            *(f"{score:.1f}" for score in drive.scores.values()),
        )
        for drive in preview.by_condition()
    ]
    print_table(preview.name, rows, headings)
    if events := preview.events_by_route():
        print_table("Placed events", events, ("Seed", "Where it falls", "Conditions"))
    console().print(preview.summary, *(f"Warning: {text}" for text in preview.warnings), sep="\n")


@app.command()
def run(
    protocol: ProtocolArgument,
    participant: IdOption,
    out: Annotated[
        Path | None, options.path_option("DIR", "The trial folder. [default: in saves]")
    ] = None,
    stand_in: Annotated[
        str | None, options.name_option("DRIVER", "Pilot it with a driver or FILE.py:NAME, unseen.")
    ] = None,
    note: Annotated[str, typer.Option(help="Kept with a new participant.")] = "",
    order: Annotated[
        int | None,
        typer.Option(min=1, help="A new participant's order of conditions. [default: least used]"),
    ] = None,
    group: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A new participant's group. [default: drawn by lot]"),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a repeated id without being asked.")
    ] = False,
    lsl: options.LslOption = None,
    saves_dir: options.SavesDirOption = None,
) -> None:
    """Run one participant."""
    from railsim.cli.stand_ins import open_stand_in
    from railsim.trials.running.opening import open_source
    from railsim.trials.running.session import Arrival

    if lsl and stand_in:
        raise UserError("--lsl sends a drive as it happens, so it cannot go with --stand-in")
    driver = None if stand_in is None else open_stand_in(stand_in)
    trial = open_source(protocol).folder(out)
    arrival = Arrival(trial, participant, note, driver.name if driver else None, order, group)
    question = None if resume else arrival.question
    if driver is None:
        from railsim.ui.screens.trial import ParticipantFlow
        from railsim.ui.shell.window import open_window

        open_window(lambda app: ParticipantFlow(app, arrival).open(question), lsl)
    else:
        if question:
            _confirm(question, "--resume")
        with closing(arrival.begin()) as session:
            session.stand_in(driver.for_condition)
    print(trial.progress_of(participant))


@app.command()
def report(
    folder: FolderArgument,
    traces: Annotated[
        bool, typer.Option("--traces", help="Also write every tick of every run as CSV.")
    ] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Write report.html, the CSV files and their data dictionary into a trial folder."""
    from railsim.cli.output import print_json
    from railsim.trials.report.writing import write_report

    gc.freeze()  # or every collection goes through all that the libraries have just loaded
    reported = write_report(folder, traces=traces)
    _warn(reported.problems)
    if as_json:
        print_json(reported._asdict() | {"path": str(reported.path)})
    else:
        print(reported.summary)


@app.command()
def sample_size(
    folder: FolderArgument,
    outcome: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="[default: the primary outcome, or score]")
    ] = None,
    difference: Annotated[
        float | None,
        typer.Option(
            help="The smallest that would matter. [default: smallest_effect, or the pilot's]"
        ),
    ] = None,
    power: Annotated[float, typer.Option(help="The chance of finding it, 0.5 to 0.99.")] = 0.8,
    as_json: options.JsonOption = False,
) -> None:
    """Say how many participants a trial needs, from a pilot."""
    from railsim.cli.output import print_json, print_table
    from railsim.files.checking import unknown
    from railsim.trials.report.comparisons import sample_sizes_of
    from railsim.trials.report.dataset import Dataset
    from railsim.trials.running.folder import TrialFolder

    if not 0.5 <= power <= 0.99:
        raise UserError(f"--power must be from 0.5 to 0.99, not {power:g}")
    if difference is not None and not 0 < difference < math.inf:
        raise UserError(f"--difference must be more than 0, not {difference:g}")
    dataset = Dataset(TrialFolder(folder))
    plan = dataset.design.analysis
    outcome = (outcome or plan.primary or "score").strip().lower()
    if outcome not in dataset.compared:
        raise UserError(f"--outcome: {unknown('outcome', outcome, dataset.compared)}")
    difference = difference or (plan.smallest_effect if outcome == plan.primary else None)
    if not (sizes := sample_sizes_of(dataset, outcome, difference, power)):
        raise UserError(f"{folder}: a pilot needs at least 3 participants whose {outcome} differs")
    _warn(dataset.problems + ["stand-ins do not vary as people do."] * dataset.is_pilot)
    if as_json:
        print_json({"outcome": outcome, "power": power, "effects": [s._asdict() for s in sizes]})
        return
    rows = [
        (
            size.effect,
            f"{size.pilot_difference:+.3g}",
            f"{size.difference:.3g}",
            *(str(count or "over 10,000") for count in size[-2:]),
        )
        for size in sizes
    ]
    headings = ("Effect", "In the pilot", "To find", "Participants", "Cautious")
    print_table(f"{dataset.compared[outcome].title}, with {power:.0%} power", rows, headings)


@app.command()
def twins(
    folder: FolderArgument,
    generations: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="Fewer give rougher twins sooner.")
    ] = None,
    workers: options.WorkersOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Evolve a driver like each participant, and test it on a drive that it was not shown."""
    from railsim.cli.output import print_json, print_table
    from railsim.cli.twin_output import progress_bar
    from railsim.processes.spawning import default_workers
    from railsim.trials.report.participant_twins import fit_twins
    from railsim.twins.making import GENERATIONS

    with progress_bar("Evolving twins", "The finished twins are kept.") as show:
        fitted = fit_twins(folder, workers or default_workers(), generations or GENERATIONS, show)
    if as_json:
        print_json({"twins": [x._asdict() | {"path": x.path and str(x.path)} for x in fitted]})
        return
    rows = [(each.participant, f"{each.remark}\n{each.path or 'No twin'}") for each in fitted]
    print_table("Make the report again to include these twins", rows)


@app.command()
def merge(
    sources: Annotated[list[Path], options.path_argument("DIR...", "Folders of one trial.")],
    out: Annotated[Path, options.path_option("DIR", "A new folder, or one of this trial.")],
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="Number an id that two people were given.")
    ] = False,
) -> None:
    """Bring together the folders of several machines."""
    from railsim.trials.running import merging

    try:
        merged = merging.merge(sources, out, keep_both=keep_both)
    except merging.IdClash as clash:
        raise UserError(f"{clash} If not, add --keep-both. Nothing was merged.") from None
    _warn(merged.problems)
    print(merged.summary)


@app.command()
def withdraw(
    folder: FolderArgument,
    participant: IdOption,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete all of a participant's data, and any report that includes it."""
    from railsim.trials.running.folder import TrialFolder

    trial = TrialFolder(folder)
    if not (found := trial.find(participant)):
        raise UserError(f"{folder} has no participant '{participant}'")
    if not yes:
        _confirm(f"Delete all the data of '{found.participant.id}' for good?", "--yes")
    with trial.changing():
        edited = trial.withdraw(found.participant.key)
    _warn([f"you edited {path}, so it is kept. Remove their data from it." for path in edited])
    print(f"Deleted '{found.participant.id}' and any report. Make the report again.")


def _confirm(question: str, option: str) -> None:
    if not sys.stdin.isatty():
        raise UserError(f"{question} Add {option} to say yes. Nothing was changed.")
    typer.confirm(question, abort=True, err=True)


def _warn(problems: list[str]) -> None:
    for problem in problems:
        print(f"Warning: {problem}", file=sys.stderr)
