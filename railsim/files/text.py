"""Makes text from outside safe to show in a terminal, a picture, a page or a spreadsheet."""

import re

# Control characters other than tabs and line ends, and the code points that XML or UTF-8 forbid.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|\r(?!\n)"
)
_STAND_IN = "\N{REPLACEMENT CHARACTER}"


def printable(text: str) -> str:
    """The text, no longer than it was, with a visible mark for each control character."""
    return text if text.isprintable() else _UNPRINTABLE.sub(_STAND_IN, text)


def one_line(name: str) -> str:
    """A name, which must not be able to pass for further lines of a table or a message."""
    return name if name.isprintable() else printable(re.sub(r"[\t\r\n]", " ", name))
