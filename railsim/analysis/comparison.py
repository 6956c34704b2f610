"""Two brains side by side, on the first one's railway and test routes."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from railsim.analysis.effects.habits import HABITS
from railsim.analysis.effects.what_if import WhatIf, control_label
from railsim.analysis.inspection import Inspection
from railsim.analysis.intervals import Estimate, mean_interval
from railsim.analysis.probes import PROBES
from railsim.analysis.wiring.anatomy import label_of, link_name
from railsim.storage.champion import Champion


class Comparison:
    def __init__(self, first: Inspection, other: Champion) -> None:
        moved = other.model_copy(update={"experiment": first.champion.experiment})
        self.first, self.second = self.both = first, Inspection(moved, first.routes)

    @cached_property
    def score_gain(self) -> Estimate:
        """The second's score less the first's, route by route."""
        one, two = (each.performance.scores for each in self.both)
        return mean_interval(np.subtract(two, one))

    @cached_property
    def disagreement(self) -> dict[str, float]:
        """The mean gap in each control, when both are shown the first one's situations."""
        own = self.first.what_if
        other = WhatIf(self.second.brain, own.situations)
        return {
            name: float(np.abs(own.usual.control(name) - other.usual.control(name)).mean())
            for name in own.controls
            if name in other.controls
        }

    def measured(self) -> Comparison:
        """Itself with every part measured, for a worker process to send back."""
        _ = self.rows(), self.verdict()
        return self

    def weights(self, in_words: bool = False) -> dict[str, tuple[float | None, float | None]]:
        """Each link's weight in both, those that differ most first."""
        one, two = (
            {label_of(brain, k) if in_words else link_name(k): k.weight for k in brain.links}
            for brain in (self.first.brain, self.second.brain)
        )
        names = sorted(one | two, key=lambda name: -abs(one.get(name, 0) - two.get(name, 0)))
        return {name: (one.get(name), two.get(name)) for name in names}

    def rows(self) -> list[tuple[str, ...]]:
        """What is measured, then the two figures as text."""
        one, two = map(_figures, self.both)
        return [(name, one.get(name, "–"), two.get(name, "–")) for name in one | two]

    def verdict(self) -> str:
        gain, sign = self.score_gain, math.copysign(1, self.score_gain.value)
        low, high = (f"{end:z.1f}" for end in sorted((sign * gain.low, sign * gain.high)))
        spread = "on every route" if low == high else f"on average (95% interval: {low} to {high})"
        size = f"{abs(gain.value):.1f} points {'more' if sign > 0 else 'less'} than"
        gaps = [f"{control_label(name)} {gap:.2f}" for name, gap in self.disagreement.items()]
        return (
            f"The second scores {'the same as' if size.startswith('0.0') else size} the first "
            f"{spread}. In the same situations, the mean gaps between their controls are: "
            f"{', '.join(gaps)}."
        )

    def to_data(self) -> dict[str, Any]:
        return {
            "score_gain": self.score_gain.to_data(),
            "disagreement": self.disagreement,
            "weights": self.weights(),
            "other": self.second.to_data(),
        }


def _figures(inspection: Inspection) -> dict[str, str]:
    brain, anatomy, performance = inspection.brain, inspection.anatomy, inspection.performance
    summary, ratio = performance.summary, performance.time_ratio
    return (
        {
            "Mean score": f"{summary.mean_score:.1f}",
            "Clean runs": f"{summary.clean_share:.0%}",
            "Stops made": f"{summary.stops_share:.0%}",
            "Signals passed at danger": str(summary.signals_passed_at_danger),
            "Time against the reference": f"{ratio:.2f}" if ratio else "–",
            "Mean attention": f"{summary.mean_attention:.2f}",
            "Links": str(len(brain.links)),
            "Hidden nodes": str(len(brain.hidden)),
            "Vestigial nodes, by wiring": str(len(anatomy.vestigial)),
            "Sensors used": str(len(brain.sensors) - len(anatomy.unused_sensors)),
        }
        | {
            PROBES[name].title: f"{finding.word} ({finding.effect:z.2f})"
            for name, finding in inspection.findings.items()
        }
        | {
            f"{HABITS[name].title} ({HABITS[name].unit})": f"{effect.value:z.1f}"
            for name, effect in inspection.habits.items()
        }
    )
