import numpy as np
import pytest

from ingest.recipes.gp import further_equations, plan_gp

SMALL = ["--runs", 3, "--evaluations", 1500, "--population", 100]
EQUATIONS = """
[push]
formula = "F = m*a"
variables = ["m [kg] 1..5", "a [m/s^2] 1..5", "F [N]"]

[pace]
formula = "v = d/t"
variables = ["d [m] 1..5", "t [s] 1..5", "v [m/s]"]
"""


def test_runs_are_stored_as_a_study_and_not_repeated(lonscape, store):
    batches = lonscape("ingest", "gp", "I.12.1", "I.8.14", *SMALL, "--name", "trial", "--json").json
    assert [batch["name"] for batch in batches] == [
        f"trial/{problem}/{scaling}" for problem in ("I.12.1", "I.8.14") for scaling in ("none", "linear")
    ]
    [study] = store.list_studies()
    assert (study["complete"], study["stored_runs"], study["budget"]) == (True, 12, 1500)
    for run in store.load_runs("trial").itertuples():
        rows = store.load_dataset(run.landscape)
        prediction = eval(run.expression, {"sin": np.sin, "cos": np.cos}, dict(rows))
        outputs = rows.iloc[:, -1]
        assert run.error == pytest.approx(
            ((prediction - outputs) ** 2).mean() / outputs.var(ddof=0), abs=1e-25
        )
        assert run.success == ("I.12.1" in run.landscape)
    assert (
        "4 of 4 already stored"
        in lonscape("ingest", "gp", "I.12.1", "I.8.14", *SMALL, "--name", "trial").messages
    )


def test_a_stored_problem_is_fitted_on_its_own_rows(lonscape, store, tmp_path):
    file = tmp_path / "cart.csv"
    file.write_text(
        "mass [g],speed [m/s],p [kg*m/s]\n"
        + "".join(f"{m}000,{m % 4 + 1},{m * (m % 4 + 1)}\n" for m in range(1, 12))
    )
    [stored] = lonscape("ingest", "data", file, "--operators", "paper", "--json").json
    [batch] = lonscape("ingest", "gp", "cart", *SMALL, "--scaling", "none", "--json").json
    assert batch["successes"] == 3
    assert store.load_dataset(batch["name"]).equals(store.load_dataset(stored["name"]))


def test_a_prefix_finds_each_problem_under_it_once(lonscape, store, tmp_path):
    (tmp_path / "mine.toml").write_text(EQUATIONS)
    assert (
        len(
            lonscape(
                "ingest",
                "equations",
                tmp_path / "mine.toml",
                "--operators",
                "paper",
                "--scaling",
                "both",
                "--json",
            ).json
        )
        == 4
    )
    batches = lonscape("ingest", "gp", "mine", *SMALL, "--scaling", "none", "--json").json
    assert [batch["formula"] for batch in batches] == ["v = d/t", "F = m*a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["I.12.99"], "Did you mean"),
        (["pendulum"], "not in the catalogue"),
        (["I.12.1", "--functions", "add,tan"], "no function 'tan'"),
        (["I.12.1", "--scaling", "log"], "none, linear or both"),
    ],
)
def test_bad_requests_are_explained(lonscape, shared_store, arguments, message):
    refused = lonscape("ingest", "gp", *arguments)
    assert refused.code == 1
    assert message in refused.messages


def test_the_further_study_has_no_trigonometry_and_none_of_the_suite():
    further = further_equations()
    assert len(further) == 56
    assert {"I.9.18", "II.35.21"} <= set(further)
    assert {"I.12.1", "I.12.11", "I.30.5"}.isdisjoint(further)
    assert plan_gp(further, runs=5).study.name == "further/gp/runs=5"
