import pandas as pd
import pytest

from tests.fixtures.browser import running_chromium

SMALL = ["--runs", 2, "--evaluations", 1000, "--edge-evaluations", 20_000]


@pytest.fixture
def report(lonscape, store, tmp_path):
    """Write a report, and return a reader of its tables."""

    def write(*arguments):
        finished = lonscape("report", "dagp", tmp_path / "out", *arguments, *SMALL)
        assert finished.code == 0, finished.messages
        assert finished.output.strip() == str(tmp_path / "out" / "dagp.html")
        return lambda name: pd.read_csv(tmp_path / "out" / f"dagp-{name}.csv")

    return write


def test_a_report_on_catalogue_equations(report, reference, tmp_path):
    arguments = ["I.24.6", "I.12.5", "I.47.23", "--seed", "0..2"]
    table = report(*arguments)

    expected = pd.read_csv(reference / "dagp_paper_suite.csv").set_index(["equation", "scaling"])
    visited = table("metrics-visited").set_index(["equation", "scaling"])
    shared = expected.columns.drop("best_error")
    pd.testing.assert_frame_equal(visited[shared], expected.loc[visited.index, shared], check_dtype=False)
    assert len(visited) == 4 and not visited["sampled"].any()

    descended = table("metrics-descended")
    assert descended["sampled"].tolist() == (descended["edge_coverage"] < 1).tolist()
    assert descended["sampled"].tolist() == descended["sample"].str.contains("% of neighbours").tolist()
    assert descended["sampled"].any()

    evaluations = table("evaluations").set_index("equation")
    assert evaluations["dagp_linear"].fillna(0).tolist() == [704, 1, 0]
    assert evaluations["gp_linear_successes"].tolist() == [0, 2, 0]
    assert evaluations["remark"]["I.47.23"] == "DAGP has no start"
    assert table("unsearchable")["equation"].tolist() == ["I.47.23"]

    nodes = table("every-repeat").groupby(["equation", "scaling"], sort=False)["nodes"]
    assert table("repeats")[["nodes_median", "nodes_low", "repeats"]].values.tolist() == (
        nodes.agg(["median", "min", "size"]).values.tolist()
    )
    files = {path.name for path in (tmp_path / "out").iterdir()}
    assert all(name.replace(".csv", ".tex") in files for name in files)

    with running_chromium() as browser:
        page, requested, errors = browser.new_page(), [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "out" / "dagp.html").as_uri())
        page.wait_for_selector("body[data-drawn]")
        drawing = page.locator('[data-name="dagp-network-I.24.6-linear-visited"]')
        assert drawing.locator(".point").count() == 5
        assert page.locator(".plot:not(.js-plotly-plot)").count() == 0
        assert (requested, errors) == ([page.url], [])


def test_stored_repeats_count_unless_their_settings_differ(report, lonscape, store):
    assert lonscape("ingest", "equation", "I.12.1", "--seed", "4..5").code == 0
    assert lonscape("ingest", "equation", "I.12.1", "--seed", 6, "--rows", 50).code == 0
    before = store.list_landscapes()
    assert set(report("I.12.1")("every-repeat")["seed"]) == {0, 4, 5}
    # A landscape that was computed again would have other `search_seconds`.
    after = store.list_landscapes()
    assert all(landscape in after for landscape in before)


def test_an_own_formula_is_repeated_on_fresh_rows_and_gp_gets_the_same(report, lonscape, store):
    variables = ["--var", "a [m] 1e-6..5e-6", "--var", "b [m] 1e-6..5e-6"]
    formula = ["c = sqrt(a*b)", *variables, "--operators", "paper", "--name", "<b>mean</b>"]
    assert lonscape("ingest", "formula", *formula).code == 0
    table = report("<b>mean</b>", "--seed", "1..2")
    repeats = table("every-repeat")
    assert set(repeats["equation"]) == {"<b>mean</b>"}
    assert table("as-stored")["name"].tolist() == ["<b>mean</b>"]
    assert repeats["best_fitness"].nunique() == 4
    batch = next(each for each in store.list_landscapes() if each["kind"] == "gp")
    assert store.load_dataset(batch["name"]).equals(store.load_dataset(repeats["name"][0]))
    # The values are so small that the paper's threshold calls near misses hits.
    hits = table("hits")
    assert (hits["dagp_hits"] == 0).all() and (hits["dagp_hits_by_mse"] > 0).all()
    assert (hits["gp_successes"] == 0).all() and (hits["gp_successes_by_mse"] == 2).all()


def test_measurements_are_not_repeated_on_the_same_rows(report, lonscape, tmp_path):
    (tmp_path / "rod.csv").write_text("t [s],x [m]\n" + "".join(f"{t},{3 * t * t}\n" for t in range(1, 12)))
    assert lonscape("ingest", "data", tmp_path / "rod.csv", "--free-units", "--operators", "paper").code == 0
    table = report("rod", "--seed", "0..3")
    assert table("metrics-visited")["scaling"].tolist() == ["linear"]
    assert table("evaluations")["dagp_linear"].notna().all()
    assert not (tmp_path / "out" / "dagp-repeats.csv").exists()


def test_gp_is_reported_even_if_dagp_cannot_start(report, tmp_path):
    table = report("I.47.23")
    assert table("evaluations")[["gp_none_successes", "remark"]].values.tolist() == [[0, "DAGP has no start"]]
    assert set(table("verdicts")["verdict"]) == {"not tested"}
    assert not (tmp_path / "out" / "dagp-metrics-visited.csv").exists()


def test_what_the_paper_fixed_can_be_varied(report):
    table = report("I.14.4", "--moves", "multiply", "--rows", 30)
    assert table("evaluations")["dagp_none"].isna().all()  # it needs a half
    assert table("equations")["rows"].tolist() == [30]


def test_the_further_study(report, monkeypatch):
    monkeypatch.setattr("explorer.reports.dagp.scope.further_equations", lambda: ["I.34.27", "I.47.23"])
    table = report("I.12.5", "--further")
    assert table("further-evaluations")["dagp_linear"].fillna(0).tolist() == [1, 0]
    assert table("verdicts")["measured"].str.contains("DAGP solves 1 of 2").any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--seed", "9..1"], "rising range"), (["--runs", 0], "runs must be"), (["I.99"], "no equation 'I.99'")],
)
def test_bad_settings_are_refused_before_any_work(lonscape, tmp_path, arguments, message):
    refused = lonscape("report", "dagp", tmp_path / "out", *arguments)
    assert refused.code == 1
    assert message in refused.messages
    assert not (tmp_path / "out").exists()
