"""What each part of a diagram is, in plain words."""

from collections.abc import Iterable, Mapping

from railsim.analysis.wiring.anatomy import label_of
from railsim.driving.brain import Brain, Link
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.ui.glossary import TERMS, Explanation
from railsim.ui.views.connectome.diagram import Diagram

MOST_NAMED = 3


def explain_part(diagram: Diagram, part: str | Link, levels: Mapping[str, float]) -> Explanation:
    """`levels` are the nodes' values now, if the brain is at work."""
    if isinstance(part, Link):
        return _explain_link(diagram, part)
    links = [link for link in reversed(diagram.links) if link not in diagram.lost]
    brain = diagram.brain
    into = [(link.source, link.weight) for link in links if link.target == part]
    onward = [(link.target, link.weight) for link in links if link.source == part]
    if part in brain.sensors:
        meaning = f"A sensor. {Sensor[part].meaning}."
    else:
        meaning = f"{Output[part].meaning}." if part in brain.outputs else TERMS["Hidden node"]
    sentences = [
        meaning,
        _listed("It is raised by", brain, (name for name, weight in into if weight > 0)),
        _listed("It is lowered by", brain, (name for name, weight in into if weight < 0)),
        _listed("It raises", brain, (name for name, weight in onward if weight > 0)),
        _listed("It lowers", brain, (name for name, weight in onward if weight < 0)),
        "" if part in diagram.live else "Nothing that this brain does depends on it.",
        f"Its level now is {levels[part]:z.2f}." if part in levels else "",
    ]
    return Explanation(label_of(brain, part), " ".join(filter(None, sentences)))


def _explain_link(diagram: Diagram, link: Link) -> Explanation:
    source, target = (label_of(diagram.brain, end) for end in (link.source, link.target))
    weight = f"{link.weight:+.2f}".replace("-", "−")
    text = f"A link of weight {weight}: as {source} rises, it pushes {target} "
    text += "up" if link.weight >= 0 else "down"
    if link in diagram.lost and diagram.contrast:
        text += f". It has been {diagram.contrast.word_for_lost}"
    elif link.delayed:
        text += " a tick later"
    if link in diagram.gained:
        text += ". It is new in this brain"
    return Explanation(f"{source} → {target}", f"{text}.")


def _listed(opening: str, brain: Brain, names: Iterable[str]) -> str:
    """Hidden nodes are only counted, since their names say nothing."""
    if not (nodes := list(names)):
        return ""
    words = [label_of(brain, name) for name in nodes if name not in brain.hidden]
    if hidden := len(nodes) - len(words):
        words.append("a hidden node" if hidden == 1 else f"{hidden} hidden nodes")
    if len(words) > MOST_NAMED + 1:
        words[MOST_NAMED:] = [f"{len(nodes) - MOST_NAMED} more"]
    return f"{opening} {' and '.join(filter(None, [', '.join(words[:-1]), words[-1]]))}."
