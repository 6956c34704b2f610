"""Reads back the CSV files that reports write."""

import csv


def table(folder, name, **wanted):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]
