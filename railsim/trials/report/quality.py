"""What a reader should know about the data before trusting the figures."""

from collections import Counter

from railsim.trials.measures.columns import ParticipantRow
from railsim.trials.report.dataset import Dataset


def _studied(dataset: Dataset) -> list[ParticipantRow]:
    return [row for row in dataset.participants if row.role == dataset.analysed_role]


def finishers_by_order(dataset: Dataset) -> list[int]:
    """How many participants have done every drive, for each row of the Latin square."""
    drives = dataset.design.drive_count
    uses = Counter(row.order for row in _studied(dataset) if row.drives_completed == drives)
    return [uses[order + 1] for order in range(len(dataset.design.orders()))]


def cautions(dataset: Dataset) -> list[str]:
    everyone, rows = [run.label for run in dataset.runs], [run.row for run in dataset.analysed_runs]
    analysed = [run.label for run in dataset.analysed_runs]
    counts = {
        "Participants who have not done every drive (their completed drives are analysed)": (
            len(_studied(dataset)) - sum(finishers_by_order(dataset))
        ),
        "Stand-ins, left out because there are people": (
            len(dataset.participants) - len(_studied(dataset))
        ),
        "Participants withdrawn, whose data is deleted": len(dataset.trial.withdrawn_keys()),
        "Attempts left unfinished with no fault (kept in the CSV files, not analysed)": sum(
            label.status != "completed" and not label.analysed for label in everyone
        ),
        "Attempts left unfinished after a fault, which are analysed in place of any retry": sum(
            label.status != "completed" for label in analysed
        ),
        "Drives analysed at a second or later attempt, with part of the route already seen": sum(
            label.attempt > 1 for label in analysed
        ),
        "Drives that ended before the terminus, which lowers their energy and lateness": sum(
            not row["finished"] for row in rows
        ),
        "Drives without sound for some or all of the time, in which the horn was only seen": sum(
            row["audio"] not in (None, "on") or row["sound_check"] == "not_heard" for row in rows
        ),
        "Drives with a frame stall": sum(bool(row["frame_stalls"]) for row in rows),
        "Drives that were paused": sum(bool(row["paused_s"]) for row in rows),
        "Drives that were sped up or slowed down": sum(bool(row["retimed_s"]) for row in rows),
    }
    found = [f"{text}: {count}." for text, count in counts.items() if count]
    if len(versions := sorted({row["software_version"] for row in rows})) > 1:
        found.append(f"The drives were run with several versions: {', '.join(versions)}.")
    return found
