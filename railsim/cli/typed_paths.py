"""Settles which files the words of a command line stand for, before the command reads them.

A parameter takes a path if its metavar has one of `_PATH_WORDS`. Every other value, such as a
note, reaches its command exactly as it was typed.
"""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from railsim.files.errors import UserError, blaming
from railsim.paths import typed_path

_PATH_WORDS = {"FILE", "DIR", "DRIVE", "DRIVER", "PROTOCOL"}
SHELL_EXPANDS = os.name != "nt"


def with_paths_settled(command: Any, words: Sequence[str]) -> Iterator[str]:
    """The words, with wildcards expanded where the shell has not, and ambiguous names refused."""
    rest, position, has_options = iter(words), 0, True
    for word in rest:
        has_options &= word != "--"
        flag, equals, value = word.partition("=")
        option = next((each for each in command.params if flag in each.opts), None)
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        if word == "--" or (has_options and word.startswith("-")):
            if option is None or option.is_flag:
                yield word
            elif (given := value if equals else next(rest, None)) is None:
                yield flag
            else:
                for settled in _settled(option, flag, given):
                    yield from (flag, settled)
        elif word in getattr(command, "commands", ()):
            command, position = command.commands[word], 0
            yield word
        elif position < len(arguments):
            yield from _settled(arguments[position], arguments[position].metavar, word)
            position += arguments[position].nargs == 1
        else:
            yield word


def _settled(parameter: Any, label: str, value: str) -> list[str]:
    takes = set(re.findall("[A-Z]+", parameter.metavar or ""))
    if not takes & _PATH_WORDS:
        return [value]
    with blaming(label):
        if not SHELL_EXPANDS:
            value = os.path.expandvars(value)
            if matches := _matches(value):
                if len(matches) > 1 and parameter.nargs == 1 and not parameter.multiple:
                    raise UserError(f"takes one path, but {value} matches {len(matches)}")
                return matches
        kinds = {"DRIVER": "champion", "PROTOCOL": "protocol", "NAME": parameter.name}
        for kind in (kinds[word] for word in takes & kinds.keys()):
            from railsim.scenarios.bundled import typed_name

            typed_name(kind, value)
    return [value]


def _matches(pattern: str) -> list[str]:
    """Each is absolute or starts with a folder, so none can be taken for a bundled name."""
    path = typed_path(pattern)
    if not re.search(r"[*?[]", pattern) or os.path.lexists(path):
        return []
    found = glob.glob(str(path), recursive=True)  # noqa: PTH207 - Path's takes no absolute pattern
    return [name if os.sep in name else f".{os.sep}{name}" for name in sorted(found)]
