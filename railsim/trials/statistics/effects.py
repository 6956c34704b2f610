"""Main effects and interactions."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.trials.design.analysis_plan import AnalysisPlan
from railsim.trials.design.design import Factor
from railsim.trials.measures.columns import Number
from railsim.trials.statistics.contrasts import Contrast, Sample, contrasted, correct_by_holm


@dataclass(kw_only=True)
class Effect:
    measure: Annotated[str, "A column of runs.csv"]
    role: Annotated[str, "primary (as the protocol declared) or secondary"]
    effect: Annotated[str, "A factor, or the factors of an interaction"]
    contrast: Annotated[str, "What is taken from what; empty if a factor has over two levels"]
    participants: Annotated[int, "How many drove every condition that it needs"]
    difference: Annotated[Number, "The size of that contrast"]
    ci_low: Annotated[Number, "Of its 95% interval, which is not corrected for other tests"]
    ci_high: Annotated[Number, "The upper end of that interval"]
    hedges_g: Annotated[Number, "The difference over the standard deviation between participants"]
    f: Annotated[Number, "The F statistic; empty with too few participants, or no variation"]
    df_effect: Annotated[Number, "Its first degrees of freedom"]
    df_error: Annotated[Number, "Its second degrees of freedom"]
    p: Annotated[Number, "Two-sided, before any correction"]
    p_holm: Annotated[Number, "Corrected by Holm's method over all the tests with this role"] = None


class Term(NamedTuple):
    name: str
    in_words: str
    contrast: Contrast


def terms_of(factors: Sequence[Factor]) -> Iterator[Term]:
    """Each factor, then each pair of them, and so on."""
    varied = [factor for factor in factors if len(factor.levels) > 1]
    for size in range(1, len(varied) + 1):
        for chosen in itertools.combinations(varied, size):
            steps = {f.name: np.eye(len(f.levels))[1:] - np.eye(len(f.levels))[0] for f in chosen}
            yield Term(" × ".join(steps), _in_words(chosen), contrast_of(factors, steps))


def contrast_of(factors: Sequence[Factor], weights: Mapping[str, Floats]) -> Contrast:
    """From rows of weights over the levels of some factors. The others are averaged over."""

    def crossed(between: bool) -> Floats:
        product: Floats = np.ones((1, 1))
        for factor in (each for each in factors if each.between == between):
            average = np.full((1, len(factor.levels)), 1 / len(factor.levels))
            product = np.kron(product, weights.get(factor.name, average)).astype(np.float64)
        return product

    return Contrast(crossed(between=True), crossed(between=False))


def _in_words(chosen: Sequence[Factor]) -> str:
    if any(len(factor.levels) > 2 for factor in chosen):
        return ""
    first, *others = (factor.levels for factor in chosen)
    words = f"{first[1]} less {first[0]}"
    for before, after in others:
        words = f"({words}) with {after}, less that with {before}"
    return words


def effects_of(
    samples: Mapping[str, Sample], factors: Sequence[Factor], plan: AnalysisPlan
) -> list[Effect]:
    """The primary outcome's come first."""
    families: dict[str, list[Effect]] = {"primary": [], "secondary": []}
    for (column, sample), term in itertools.product(samples.items(), terms_of(factors)):
        if (role := plan.role_of(column)) and (result := contrasted(sample, term.contrast)):
            low, high = result.interval or (None, None)
            effect = Effect(
                measure=column,
                role=role,
                effect=term.name,
                contrast=term.in_words,
                participants=result.participants,
                difference=result.difference,
                ci_low=low,
                ci_high=high,
                hedges_g=result.hedges_g,
                f=result.f,
                df_effect=result.effect_freedom,
                df_error=result.error_freedom,
                p=result.p,
            )
            families[role].append(effect)
    for family in families.values():
        correct_by_holm(family)
    return families["primary"] + families["secondary"]
