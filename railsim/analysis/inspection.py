"""Everything that is known about one brain. Each part is measured when it is first asked for."""

from functools import cached_property
from typing import Any

from railsim.analysis.effects.driving_test import DrivingTest, Performance
from railsim.analysis.effects.habits import HABITS
from railsim.analysis.effects.knockouts import Knockout, knock_out_each
from railsim.analysis.effects.response_curves import ResponseCurve, response_curves
from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.intervals import Estimate
from railsim.analysis.probes import PROBES, run_probes
from railsim.analysis.probes.probe import Finding
from railsim.analysis.wiring.anatomy import anatomy_of
from railsim.storage.champion import Champion

DEFAULT_ROUTES = 16


class Inspection:
    def __init__(self, champion: Champion, routes: int = DEFAULT_ROUTES) -> None:
        self.champion, self.brain, self.routes = champion, champion.brain, routes
        self.anatomy = anatomy_of(self.brain)

    @cached_property
    def driving_test(self) -> DrivingTest:
        return DrivingTest(self.champion.experiment, self.routes)

    @cached_property
    def performance(self) -> Performance:
        return self.driving_test.performance(self.brain)

    @cached_property
    def what_if(self) -> WhatIf:
        return WhatIf(self.brain, self.driving_test.situations(self.brain, self.performance))

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return run_probes(self.what_if)

    @cached_property
    def habits(self) -> dict[str, Estimate]:
        return self.driving_test.habits(self.brain, self.performance)

    @cached_property
    def curves(self) -> list[ResponseCurve]:
        return response_curves(self.what_if)

    @cached_property
    def knockouts(self) -> list[Knockout]:
        means = {name: mean for name, (_, mean, _) in self.activity.items()}
        return knock_out_each(self.brain, self.driving_test.batch_for(self.brain), means)

    @cached_property
    def activity(self) -> dict[str, tuple[float, float, float]]:
        """Each sensor's and node's lowest, mean and highest value."""
        return {
            name: (float(values.min()), float(values.mean()), float(values.max()))
            for name, values in self.what_if.activity.items()
        }

    def measured(self) -> Inspection:
        """Itself with every part measured, for a worker process to send back."""
        _ = self.findings, self.habits, self.curves, self.knockouts
        return self

    def __getstate__(self) -> dict[str, Any]:
        """The results travel, and the drives behind them stay."""
        return {k: v for k, v in vars(self).items() if k not in ("driving_test", "what_if")}

    def wiring_text(self) -> str:
        return (
            f"Links: {len(self.brain.links)}, of which {len(self.anatomy.live_links)} lead to an "
            f"output. Hidden nodes: {len(self.brain.hidden)}, of which "
            f"{len(self.anatomy.vestigial)} vestigial."
        )

    def driving_text(self) -> str:
        summary, ratio = self.performance.summary, self.performance.time_ratio
        text = (
            f"Scores {summary.mean_score:.1f} on {self.routes} test routes of "
            f"{self.champion.experiment.name}, with {summary.clean_share:.0%} of runs clean"
        )
        text += f", in {ratio:.2f} times the reference driver's time." if ratio else "."
        if self.brain.limits:
            text += " It has a person's limits."
        if not self.performance.really_drives:
            text += " It does not really drive, so it is probed on the reference driver's drives."
        return text

    def to_data(self) -> dict[str, Any]:
        nodes = self.brain.outputs | self.brain.hidden
        return {
            "name": self.champion.name,
            "note": self.champion.note,
            "experiment": self.champion.experiment.name,
            "limits": self.brain.limits.model_dump() if self.brain.limits else None,
            "links": len(self.brain.links),
            "live_links": len(self.anatomy.live_links),
            "hidden_nodes": len(self.brain.hidden),
            "vestigial_nodes": len(self.anatomy.vestigial),
            "unused_sensors": self.anatomy.unused_sensors,
            "depth": self.anatomy.depth,
            "nodes": {
                name: nodes[name].model_dump()
                | {"output": name in self.brain.outputs}
                | {"vestigial": name in self.anatomy.vestigial}
                | dict(zip(("lowest", "mean", "highest"), self.activity[name], strict=True))
                | {"links_in": [link.model_dump(exclude={"target"}) for link in links]}
                for name, links in self.anatomy.links_into.items()
            },
            "driving": self.performance.figures(),
            "probes": {
                name: finding._asdict() | {"threshold": PROBES[name].threshold}
                for name, finding in self.findings.items()
            },
            "habits": {
                name: effect.to_data()
                | {"unit": HABITS[name].unit, "found": HABITS[name].word_for(effect)}
                for name, effect in self.habits.items()
            },
            "response_curves": [curve._asdict() for curve in self.curves],
            "knockouts": [
                {
                    "kind": k.kind,
                    "name": k.name,
                    "cut": k.cut.to_data(),
                    "frozen": k.frozen.to_data(),
                }
                for k in self.knockouts
            ],
        }
