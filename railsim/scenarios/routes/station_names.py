"""Made-up place names."""

from random import Random

_STEMS = (
    "Alder", "Ash", "Bram", "Cal", "Dun", "Elm", "Farn", "Glen", "Hazel", "Kings", "Lang", "Marl",
    "Nether", "Oak", "Pen", "Raven", "Sand", "Thorn", "Wex", "Whit", "Wren", "Yar",
)  # fmt: skip
_ENDINGS = ("bridge", "brook", "combe", "dale", "field", "ford", "holt", "mere", "stow", "wick")
_QUALIFIERS = ("", "", "", "", " Road", " Halt", " Cross", " Park")


def station_names(count: int, random: Random) -> tuple[str, ...]:
    """`count` names: the origin first and the terminus last."""
    first = int(random.random() * len(_STEMS))
    stride = (3, 5, 7, 9, 13)[int(random.random() * 5)]  # meets every stem before repeating one
    names = []
    for index in range(count):
        stem = _STEMS[(first + index * stride) % len(_STEMS)]
        ending = _ENDINGS[int(random.random() * len(_ENDINGS))]
        qualifier = _QUALIFIERS[int(random.random() * len(_QUALIFIERS))]
        names.append(stem + ending + (" Central" if index == count - 1 else qualifier))
    return tuple(names)
