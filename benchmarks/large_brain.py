"""A brain as large as the window is meant to show, for timing its frames."""

from random import Random

from railsim.driving.brain import Link, Node
from railsim.storage.catalogue import BEST_CHAMPION, open_driver
from railsim.storage.champion import Champion

HIDDEN_NODES, LINKS = 25, 80


def large_champion() -> Champion:
    """The bundled champion, padded with busy reflexes that are too weak to spoil its driving."""
    champion, random = open_driver(BEST_CHAMPION).champion, Random(0)
    assert champion
    brain = champion.brain
    hidden, links = dict(brain.hidden), list(brain.links)
    while len(hidden) < HIDDEN_NODES or len(links) < LINKS:
        hidden[name := f"padding {len(hidden)}"] = Node(bias=random.uniform(-1, 1))
        for sensor in random.sample(list(brain.sensors), 2):
            links.append(Link(source=sensor, target=name, weight=random.uniform(-3, 3)))
        links.append(Link(source=name, target=random.choice(list(brain.outputs)), weight=1e-4))
    padded = brain.model_copy(update={"hidden": hidden, "links": tuple(links)})
    return champion.model_copy(update={"brain": padded})
