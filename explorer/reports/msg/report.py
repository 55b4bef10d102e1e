"""Gathers the studies of a report, and lays out what each one shows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from explorer.figures import study as figures
from explorer.optimisers import captions
from explorer.reports.document import Block, Claim, Figure, Report, Section, Table, Verdict, Verdicts
from explorer.reports.msg.claims import judge, overall
from explorer.reports.supply import Supply
from ingest.plan import Plan
from ingest.recipes.gaussians import plan_study
from ingest.store import Store
from ingest.store.study_views import gaussian_studies, study_curves, study_runs
from search.continuous.analysis.comparison import compare_pairs
from search.continuous.analysis.curves import progress
from search.continuous.analysis.summary import resilience, summarise
from search.continuous.analysis.traps import outcome_shares, worst_traps
from search.continuous.characteristics import spoken
from search.continuous.optimisers.catalogue import PRESETS, TITLES
from search.errors import require
from search.network.model import Properties

_DIFFERING = [setting.partition(".")[0] for setting in PRESETS["paper"]]
_SOURCE = (
    "The claims are those of Crossley, Nisbet and Amos, Fitness Landscape-Based Characterisation of "
    "Nature-Inspired Algorithms (ICANNGA 2013, arXiv:1210.3210). A claim about several optimisers holds in "
    "part when only some of them pass its test. A trend whose interval includes 0 is not settled."
)


@dataclass(frozen=True)
class _Results:
    label: str  # part of its files' names
    title: str
    study: Properties
    runs: pd.DataFrame  # each with its curve


def msg_report(studies: Sequence[str], design: Mapping[str, Any]) -> Callable[[Supply], Report]:
    """Check the request, and return what builds its report.

    That is on stored `studies` or, with none, on a study of this `design` (as for `plan_study`) under both
    presets, computed where it is not stored.
    """
    if studies:
        require(not design, "A stored study has its own design. Give --study alone, or leave it out.")
        return partial(_stored_report, list(dict.fromkeys(studies)))
    # A run depends on nothing but its own settings, so only the optimisers that differ are run twice.
    return partial(
        _presets_report, [plan_study(**design), plan_study(preset="book", algorithms=_DIFFERING, **design)]
    )


def _presets_report(plans: Sequence[Plan], supply: Supply) -> Report:
    names = [plan.study.name for plan in plans if plan.study]
    for plan, name in zip(plans, names, strict=True):
        supply.obtain(plan, name)
    with supply.progress.task("Analysing the runs"):
        paper, book = (_load(supply.store, name, "") for name in names)
        book_runs = pd.concat([paper.runs[~paper.runs["algorithm"].isin(_DIFFERING)], book.runs])
        keys = ["sweep", "value", "instance", "algorithm", "seed"]
        return _report(
            [
                _Results("paper", "paper preset", paper.study, paper.runs),
                _Results(
                    "book", "book preset", paper.study | {"preset": "book"}, paper.runs[keys].merge(book_runs)
                ),
            ],
            names,
            f"The presets differ in {' and '.join(_DIFFERING)} alone, which adapt their steps under the book "
            "preset and not under the paper preset.",
        )


def _stored_report(names: Sequence[str], supply: Supply) -> Report:
    with supply.progress.task("Analysing the runs"):
        return _report(
            [_load(supply.store, name, f"study{place}") for place, name in enumerate(names, 1)], names
        )


def _load(store: Store, name: str, label: str) -> _Results:
    studies = gaussian_studies(store)
    remedy = f"Choose from {', '.join(studies)}." if studies else "Run `lonscape ingest study` first."
    require(name in studies, f"No Gaussian study is stored as {name!r}. {remedy}")
    require(studies[name]["complete"], f"{name!r} is unfinished. Repeat the command that began it.")
    return _Results(label, name, studies[name], study_runs(store, name).merge(study_curves(store, name)))


def _report(results: Sequence[_Results], names: Sequence[str], *remarks: str) -> Report:
    judged = {each.title: judge(each.runs) for each in results}
    claims = {
        title: [claim for topic in topics.values() for claim in topic] for title, topics in judged.items()
    }
    overview = pd.DataFrame(
        {
            title: {topic: overall(found).value for topic, found in topics.items()}
            for title, topics in judged.items()
        }
    )
    verdicts: list[Block] = [
        " ".join([_SOURCE, *remarks]),
        Table("topics", "The verdict on each topic", overview.rename_axis("topic").reset_index()),
        *(
            Verdicts(f"{each.label}-claims", f"Each claim: {each.title}", claims[each.title])
            for each in results
        ),
    ]
    return Report(
        "msg",
        "Optimisers on the Max-Set of Gaussians",
        " ".join(_tally(title, found) for title, found in claims.items()),
        {"Studies": list(names)} | _settings(results),
        [
            Section("The paper's claims", verdicts),
            *(section for each in results for section in _sections(each)),
        ],
    )


def _tally(title: str, claims: Sequence[Claim]) -> str:
    counts = Counter[Verdict](claim.verdict for claim in claims if claim.verdict != Verdict.UNTESTED)
    if not counts:
        return f"{title} has too few sweeps or optimisers to test the paper's claims."
    verdicts = ", ".join(f"{counts[verdict]} × {verdict.value}" for verdict in Verdict if counts[verdict])
    return f"Verdicts on {counts.total()} claims ({title}): {verdicts}."


def _settings(results: Sequence[_Results]) -> dict[str, Any]:
    keys = {
        "Preset": "preset",
        "Instances": "instances",
        "Runs on each": "runs_per_instance",
        "Budget": "evaluations",
        "First seed": "seed",
        "Changed": "changes",
        "Own optimisers": "own_algorithms",
    }
    settings = {}
    for title, key in keys.items():
        values = [each.study[key] for each in results]
        if any(value != [] for value in values):
            settings[title] = values[0] if values.count(values[0]) == len(values) else values
    return settings | {
        name: title for name, title in TITLES.items() if name in results[0].study["algorithms"]
    }


def _sections(results: _Results) -> list[Section]:
    parts = {"Sweeps": _sweeps, "Ranking": _ranking, "Convergence": _convergence, "Traps": _traps}
    return [Section(f"{part}: {results.title}", blocks(results)) for part, blocks in parts.items()]


def _sweeps(results: _Results) -> list[Block]:
    label, summary = results.label, summarise(results.runs)
    blocks: list[Block] = [f"{captions.SWEEP} {captions.intervals(results.runs)}"]
    for sweep in summary["sweep"].unique():
        title = spoken(sweep).capitalize()
        rows = summary[summary["sweep"] == sweep]
        headings = {"value": spoken(sweep)} | captions.SUMMARY_HEADINGS
        blocks.append(Figure(f"{label}-{sweep}", title, figures.sweep_figure(summary, sweep)))
        blocks.append(Table(f"{label}-{sweep}", f"{title}, in numbers", rows, "", headings, folded=True))
    robustness = resilience(summary)
    if robustness["sweep"].nunique() > 2:
        blocks.append(
            Figure(f"{label}-radar", "Resilience", figures.radar_figure(robustness), captions.RADAR)
        )
    if len(robustness):
        blocks.append(Table(f"{label}-resilience", "Resilience, in numbers", robustness, folded=True))
    return blocks


def _ranking(results: _Results) -> list[Block]:
    label, runs = results.label, results.runs
    pooled = summarise(runs, ["algorithm"]).sort_values("mean_error")
    blocks: list[Block] = [
        Table(
            f"{label}-overall",
            "All settings together",
            pooled,
            captions.intervals(runs),
            captions.SUMMARY_HEADINGS,
        ),
    ]
    if len(pooled) > 1:
        pairs = compare_pairs(runs)
        by_setting = runs.groupby(["sweep", "value"], sort=False)[list(runs)].apply(compare_pairs)
        blocks += [
            Figure(
                f"{label}-pairs",
                "Pairwise tests over all settings",
                figures.pairs_figure(pairs),
                captions.PAIRS,
            ),
            Table(f"{label}-pairs", "Pairwise tests, in numbers", pairs, folded=True),
            Table(
                f"{label}-pairs-by-setting",
                "Pairwise tests at each setting",
                by_setting.droplevel(-1).reset_index(),
                "The correction is for the pairs of one setting.",
                folded=True,
            ),
        ]
    return blocks


def _convergence(results: _Results) -> list[Block]:
    runs = results.runs
    blocks: list[Block] = [captions.PROGRESS]
    usual = runs[runs["value"] == runs["sweep"].map(results.study.get)]
    # Several sweeps pass through the default setting, with the same runs.
    scopes = {"default": ("The default setting", usual.drop_duplicates(["instance", "algorithm", "seed"]))}
    for name, (title, own) in (scopes | {"all": ("All settings together", runs)}).items():
        if len(own):
            stem, table = (
                f"{results.label}-progress-{name}",
                progress(own, results.study["curve_evaluations"]),
            )
            blocks += [
                Figure(stem, title, figures.progress_figure(table)),
                Table(stem, f"{title}, in numbers", table, folded=True),
            ]
    return blocks


def _traps(results: _Results) -> list[Block]:
    label, shares = results.label, outcome_shares(results.runs)
    return [
        Figure(f"{label}-outcomes", "How runs end", figures.outcomes_figure(shares), captions.OUTCOMES),
        Table(f"{label}-outcomes", "How runs end, in numbers", shares, folded=True),
        Table(
            f"{label}-traps", "Worst traps", worst_traps(results.runs), captions.TRAPS, captions.TRAP_HEADINGS
        ),
    ]
