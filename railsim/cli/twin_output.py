"""What commands print of driving styles and twins."""

from collections.abc import Mapping

from railsim.cli.output import console, print_table
from railsim.files.text import printable
from railsim.storage.champion import Champion
from railsim.twins.style import TERMS, Style


def print_styles(title: str, styles: Mapping[str, Style]) -> None:
    rows = [
        (term.label, *(term.text(style[name]) for style in styles.values()))
        for name, term in TERMS.items()
    ]
    print_table(title, rows, ("", *styles))


def print_trust(twin: Champion) -> None:
    assert twin.twin
    fitted = twin.twin.fitted
    lines = (
        f"On the drives that it learned from, its speed is {fitted.twin_kmh:.1f} km/h from the "
        f"driver's, and the champion's is {fitted.champion_kmh:.1f}.",
        twin.twin.trust,
    )
    console().print(*map(printable, lines), sep="\n")
