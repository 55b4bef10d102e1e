"""The claims of Crossley, Nisbet and Amos, each with a test that does not depend on our results."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

import numpy as np
import pandas as pd

from explorer.reports.document import Claim, Verdict
from explorer.reports.msg.evidence import Evidence, Finding, leading, listed, near
from search.continuous.characteristics import SWEEPS
from search.continuous.optimisers.trial import SUCCESS_ERROR

Findings = Iterator[tuple[str, Finding]]


def _no_local_optima(evidence: Evidence) -> Findings:
    errors = evidence.table("local_optima", "mean_error")
    alone, deviations = errors.loc[0], evidence.table("local_optima", "error_deviation").loc[0]
    excess = alone - errors.min()
    test = f"Its mean error there is within {SUCCESS_ERROR} of its lowest in the sweep."
    yield (
        "A single peak is every optimiser's easiest case.",
        Finding(test, f"Excess: {listed(excess)}", list(excess < SUCCESS_ERROR)),
    )
    yield "On a single peak, shc does worst.", leading(alone, ["shc"], "It has the highest mean error.")
    figures = pd.Series({"mean": alone["bfoa"], "deviation": deviations["bfoa"]})
    yield "There bfoa's error has mean 0.14 and deviation 0.32.", near(figures, [0.14, 0.32], "Each")
    yield "There bfoa is the most erratic.", leading(deviations, ["bfoa"], "It has the highest deviation.")
    others = alone.drop(["shc", "bfoa"])
    yield (
        "There the other six are close to zero.",
        Finding("The mean error is below 0.01.", listed(others), list(others < 0.01)),
    )


def _one_local_optimum(evidence: Evidence) -> Findings:
    errors, deviations = (evidence.table("local_optima", each) for each in ("mean_error", "error_deviation"))
    yield (
        "A second peak takes es to 0.06 and ga to 0.08.",
        near(errors.loc[1, ["es", "ga"]], [0.06, 0.08], "The mean error"),
    )
    rises = deviations.diff().loc[1, ["es", "ga"]]
    yield "It adds about 0.15 to their deviations.", near(rises, [0.15, 0.15], "The rise")
    test = "Their mean errors change least from 0 local optima to 1."
    yield (
        "rs and ba feel a second peak least.",
        leading(errors.diff().loc[1].abs(), ["rs", "ba"], test, lowest=True),
    )


def _ratio(evidence: Evidence) -> Findings:
    errors, success = evidence.table("ratio", "mean_error"), evidence.table("ratio", "success_rate")
    spans = (errors.max() - errors.min())[["rs", "ba", "hs", "pso"]]
    yield (
        "rs, ba, hs and pso hardly notice the ratio.",
        Finding("The mean error spans less than 0.01.", listed(spans), list(spans < 0.01)),
    )
    yield "Higher local peaks lower shc's error.", evidence.trend("ratio", "error", ["shc"], rises=False)
    yield (
        "es rarely succeeds, and ga does so more often.",
        Finding(
            "At every ratio, es succeeds in under 20% of runs; at every ratio, ga beats it.",
            ", ".join(
                f"{name} {success[name].min():.0%} to {success[name].max():.0%}" for name in ("es", "ga")
            ),
            [(success["es"] < 0.2).all(), (success["ga"] > success["es"]).all()],
        ),
    )
    slopes = _slopes(evidence.table("ratio", "error_deviation"))[["es", "bfoa", "shc"]]
    yield (
        "Higher local peaks make es, bfoa and shc steadier.",
        Finding("The slope of the deviation is below 0.", listed(slopes, "+.2g"), list(slopes < 0)),
    )


def _dimension(evidence: Evidence) -> Findings:
    success = evidence.table("dimension", "success_rate")
    yield (
        "In 1-D, everyone nearly always succeeds.",
        Finding("The success rate is above 90%.", listed(success.loc[1], ".0%"), list(success.loc[1] > 0.9)),
    )
    test = "Its success rate drops furthest from 1-D to 2-D."
    yield "The second dimension costs rs most.", leading(-success.diff().loc[2], ["rs"], test)
    poor = success.loc[2, ["es", "ba", "pso"]]
    yield (
        "es, ba and pso do badly in 2-D.",
        Finding("The success rate is below 50%.", listed(poor, ".0%"), list(poor < 0.5)),
    )


def _boundary(evidence: Evidence) -> Findings:
    yield (
        "A larger box hurts rs, bfoa, ga and es.",
        evidence.trend("boundary", "error", ["rs", "bfoa", "ga", "es"], rises=True),
    )
    errors = evidence.table("boundary", "mean_error")["shc"]
    straightness = errors.corr(errors.index.to_series())
    yield (
        "shc's error climbs with the box in a nearly straight line.",
        Finding(
            "Its mean error and the boundary have a correlation above 0.95.",
            f"{straightness:.2f}, from {errors.iloc[0]:.2g} to {errors.iloc[-1]:.2g}",
            [straightness > 0.95],
        ),
    )
    yield "A larger box helps ba and pso.", evidence.trend("boundary", "success", ["ba", "pso"], rises=True)
    success = evidence.table("boundary", "success_rate")
    best = success["hs"] >= success.max(axis=1)
    yield (
        "hs succeeds most often in every box.",
        Finding(
            "No other optimiser has a higher success rate at any boundary.",
            f"Best at {best.sum()} of {len(best)}. Overall: {listed(success.mean().nlargest(3), '.0%')}",
            [best.all()],
        ),
    )


def _smoothness(evidence: Evidence) -> Findings:
    slopes = _slopes(evidence.table("smoothness", "mean_error"))
    test = "Their mean errors have the two highest slopes."
    yield "Narrow peaks cost es and ga most.", leading(slopes, ["es", "ga"], test)
    yield (
        "Narrow peaks make ba, pso, bfoa and hs succeed less often.",
        evidence.trend("smoothness", "success", ["ba", "pso", "bfoa", "hs"], rises=False),
    )
    if evidence.covers(list(SWEEPS)):
        variation = evidence.radar("variation").mean(axis=1).sort_values()
        test = "Averaged over the optimisers, it is one of the two sweeps where the mean error varies least."
        yield (
            "Yet overall, smoothness matters little.",
            Finding(test, listed(variation), ["smoothness" in variation.index[:2]]),
        )


def _radar(evidence: Evidence) -> Findings:
    radar = evidence.radar("resilience")
    test = "These are its three axes nearest the centre."
    yield (
        "bfoa is most sensitive to boundary, smoothness and dimension.",
        leading(radar["bfoa"], ["boundary", "smoothness", "dimension"], test, lowest=True),
    )
    test = "Its resilience is below 0.5 on at least three axes."
    yield (
        "shc is sensitive to most characteristics.",
        Finding(test, listed(radar["shc"]), [(radar["shc"] < 0.5).sum() >= 3]),
    )
    both = radar.loc["local_optima", ["ga", "es"]]
    yield (
        "ga and es are sensitive to the number of optima.",
        Finding("The resilience on that axis is below 0.5.", listed(both), list(both < 0.5)),
    )


def _conclusion(evidence: Evidence) -> Findings:
    test = "Averaged over the optimisers, the mean error varies most along its sweep."
    variation = evidence.radar("variation").mean(axis=1)
    yield "The number of local optima matters most.", leading(variation, ["local_optima"], test)
    yield (
        "More dimensions hurt every optimiser.",
        evidence.trend("dimension", "error", list(evidence.table("dimension", "mean_error")), rises=True),
    )


def _slopes(table: pd.DataFrame) -> pd.Series:
    return pd.Series(np.polyfit(table.index, table.fillna(0), 1)[0], table.columns).where(table.notna().all())


# The paper's topics, with the sweeps that each needs
_TOPICS: list[tuple[str, list[str], Callable[[Evidence], Findings]]] = [
    ("No local optima", ["local_optima"], _no_local_optima),
    ("One local optimum", ["local_optima"], _one_local_optimum),
    ("The ratio", ["ratio"], _ratio),
    ("One and two dimensions", ["dimension"], _dimension),
    ("The boundary", ["boundary"], _boundary),
    ("Smoothness", ["smoothness"], _smoothness),
    ("The radar", list(SWEEPS), _radar),
    ("The conclusion", list(SWEEPS), _conclusion),
]


def judge(runs: pd.DataFrame) -> dict[str, list[Claim]]:
    """The claims on each of the paper's topics."""
    evidence, topics = Evidence(runs), {}
    for number, (topic, sweeps, findings) in enumerate(_TOPICS, 1):
        title = f"{number}. {topic}"
        if evidence.covers(sweeps):
            topics[title] = [
                finding.claim(f"{number}{ascii_lowercase[place]}. {statement}")
                for place, (statement, finding) in enumerate(findings(evidence))
            ]
        else:
            needs = f"Needs all eight optimisers at the paper's values of {', '.join(sweeps)}."
            topics[title] = [Claim(title, needs.replace("_", " "), "", Verdict.UNTESTED)]
    return topics


def overall(claims: list[Claim]) -> Verdict:
    """The verdict on a topic, from those of its claims that are settled."""
    verdicts = {claim.verdict for claim in claims} - {Verdict.OPEN} or {Verdict.OPEN}
    return verdicts.pop() if len(verdicts) == 1 else Verdict.PARTLY
