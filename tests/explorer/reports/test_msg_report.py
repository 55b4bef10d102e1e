import itertools

import pandas as pd
import pytest

from explorer.reports.document import Verdict
from explorer.reports.msg.claims import judge, overall
from ingest.recipes.gaussians import plan_study
from search.continuous.characteristics import SWEEPS
from search.continuous.optimisers.catalogue import TITLES


def invented_runs(error):
    """Three instances of two runs at every setting, with `error(sweep, share of the sweep, algorithm)`."""
    rows = [
        (
            sweep,
            value,
            instance,
            seed,
            name,
            error(sweep, place / (len(values) - 1), name) * (1 + instance / 50),
        )
        for sweep, values in SWEEPS.items()
        for (place, value), instance, seed, name in itertools.product(
            enumerate(values), range(3), range(2), TITLES
        )
    ]
    runs = pd.DataFrame(rows, columns=["sweep", "value", "instance", "seed", "algorithm", "error"])
    return runs.assign(success=runs["error"] < 1e-4, evaluations=100, evaluations_to_hit=float("nan"))


def verdicts(runs):
    return {claim.statement[:2]: claim.verdict for claims in judge(runs).values() for claim in claims}


def test_verdicts_follow_the_data():
    def rising(sweep, share, name):
        return share * (0.9 if sweep == "local_optima" else 0.5)

    def falling(sweep, share, name):
        return rising(sweep, 1 - share, name) * (0.1 if sweep == "local_optima" else 1)

    def mixed(sweep, share, name):
        return (falling if name == "rs" else rising)(sweep, share, name)

    up, down, split = (verdicts(invented_runs(error)) for error in (rising, falling, mixed))
    for claim in ("1a", "1e", "4a", "5a", "5b", "6b", "8a", "8b"):
        assert (up[claim], down[claim]) == (Verdict.HOLDS, Verdict.FAILS), claim
    assert (up["3b"], down["3b"]) == (Verdict.FAILS, Verdict.HOLDS)
    assert {split[claim] for claim in ("1a", "4a", "5a", "8b")} == {Verdict.PARTLY}
    assert verdicts(invented_runs(lambda *_: 0.5))["8b"] == Verdict.OPEN


def test_a_claim_without_its_sweep_is_not_tested():
    runs = invented_runs(lambda sweep, share, name: share / 2)
    topics = judge(runs[(runs["sweep"] != "ratio") | (runs["algorithm"] != "hs")])
    untested = [title[0] for title, claims in topics.items() if overall(claims) == Verdict.UNTESTED]
    assert untested == ["3", "7", "8"]


def test_the_report_covers_both_presets_and_its_page_draws_offline(lonscape, store, chromium, tmp_path):
    sweeps = ["ratio", "dimension=1,2", "boundary=10,30"]
    options = [f"--sweep={sweep}" for sweep in sweeps] + ["--instances=2", "--runs=2", "--evaluations=400"]
    finished = lonscape("report", "msg", tmp_path, *options)
    assert finished.code == 0, finished.messages

    paper, book = (pd.read_csv(tmp_path / f"msg-{preset}-ratio.csv") for preset in ("paper", "book"))
    assert set(paper["algorithm"][paper["mean_error"] != book["mean_error"]]) == {"ba", "es"}
    stored = store.load_runs(plan_study(sweeps=sweeps, instances=2, runs=2, evaluations=400).study.name)
    own = stored[stored["landscape"].str.contains("/ratio=0.3/") & (stored["algorithm"] == "ga")]["error"]
    row = paper.set_index(["value", "algorithm"]).loc[0.3, "ga"]
    assert (row["runs"], row["mean_error"], row["error_deviation"]) == pytest.approx(
        (4, own.mean(), own.std())
    )
    claims = pd.read_csv(tmp_path / "msg-book-claims.csv")
    assert claims[claims["verdict"] != "not tested"]["claim"].str[:2].tolist() == ["3a", "3b", "3c", "3d"]
    assert {file.stem for file in tmp_path.glob("*.tex")} == {file.stem for file in tmp_path.glob("*.csv")}

    page, trouble = chromium.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    page.goto((tmp_path / "msg.html").as_uri())
    page.wait_for_selector("body[data-drawn]", timeout=120_000)
    assert page.locator(".js-plotly-plot").count() == len(list(tmp_path.glob("figures/*.json"))) == 16
    assert not trouble


@pytest.mark.parametrize("algorithms", ["rs", "rs,hs"])
def test_the_smallest_stored_study_has_a_report(lonscape, store, tmp_path, algorithms):
    design = ["--sweep=ratio=0.2", "--instances=1", "--runs=1", "--evaluations=50"]
    assert lonscape("ingest", "study", *design, "--algorithms", algorithms, "--name", "tiny").code == 0
    finished = lonscape("report", "msg", tmp_path, "--study", "tiny")
    assert finished.code == 0, finished.messages
    table = pd.read_csv(tmp_path / "msg-study1-ratio.csv")
    assert table["mean_error"].notna().all() and table["mean_error_low"].isna().all()
    assert "Choose from tiny" in lonscape("report", "msg", tmp_path, "--study", "tinny").messages
