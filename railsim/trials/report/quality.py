"""What a reader should know about the data before trusting the figures."""

from collections import Counter

from railsim.trials.report.dataset import Dataset


def finishers_by_order(dataset: Dataset) -> dict[int, int]:
    """How many participants have done every drive and are not excluded, for each order."""
    drives, rows = dataset.design.drive_count, [each.row for each in dataset.studied]
    uses = Counter(row.order for row in rows if row.drives_completed == drives and not row.excluded)
    return {order: uses[order] for order in dataset.design.orders}


def exclusions(dataset: Dataset) -> list[tuple[str, str, int, int]]:
    """Each rule, with the participants and the drives that it was the first to leave out."""
    people = Counter(each.row.excluded for each in dataset.participants)
    drives = Counter(run.label.excluded for run in dataset.runs)
    rules = dataset.design.analysis.exclude
    return [(str(rule), rule.drop, people[str(rule)], drives[str(rule)]) for rule in rules]


def cautions(dataset: Dataset) -> list[str]:
    labels, rows = [run.label for run in dataset.runs], [run.row for run in dataset.analysed_runs]
    analysed = [label for label in labels if label.analysed]
    counts = {
        "Participants who have not done every drive (what they did drive is analysed)": sum(
            each.row.drives_completed < dataset.design.drive_count for each in dataset.studied
        ),
        "Stand-ins, left out because there are people": (
            len(dataset.participants) - len(dataset.studied)
        ),
        "Participants who withdrew or did not consent, whose data is deleted": len(
            dataset.trial.withdrawn_keys()
        ),
        "Unfinished attempts that are kept in the CSV files, and not analysed": sum(
            label.status != "completed" and not label.analysed for label in labels
        ),
        "Attempts left unfinished after a fault, which are analysed in place of any retry": sum(
            label.status != "completed" for label in analysed
        ),
        "Drives analysed at a second or later attempt, with part of the route already seen": sum(
            label.attempt > 1 for label in analysed
        ),
        "Drives that ended before the terminus, which lowers their energy and lateness": sum(
            row["outcome"] not in ("arrived", "running") for row in rows
        ),
        "Scores left out for being under other rules than the first condition's": sum(
            row["score_version"] != dataset.score_version for row in rows
        ),
        "Drives without sound for some or all of the time, in which the horn was only seen": sum(
            row["audio"] not in (None, "on") or row["sound_check"] == "not_heard" for row in rows
        ),
        "Drives with a frame stall": sum(bool(row["frame_stalls"]) for row in rows),
        "Drives that were paused": sum(bool(row["paused_s"]) for row in rows),
        "Drives that were sped up or slowed down": sum(bool(row["retimed_s"]) for row in rows),
    }
    found = [f"{text}: {count}." for text, count in counts.items() if count]
    for column, what in (("software_version", "railsim"), ("physics_version", "the physics")):
        if len(versions := sorted({str(row[column]) for row in rows})) > 1:
            found.append(f"The drives ran on several versions of {what}: {', '.join(versions)}.")
    return found
