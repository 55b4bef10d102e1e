"""Runs every query of the cookbook, and checks its answer against the same landscapes in pandas."""

import re
from collections import Counter
from types import SimpleNamespace

import pandas as pd
import pytest

from ingest.pipeline import carry_out
from ingest.recipes.discrete import plan_nk
from ingest.recipes.gaussians import plan_study
from ingest.recipes.symbolic import plan_equations
from ingest.store.cookbook import examples, schema
from scripts import write_cookbook
from tests.fixtures.store import empty

SYMBOLIC, MAXIMISED = "I.13.4/none", "nk"
CHECKS = {}


def check(title):
    return lambda function: CHECKS.setdefault(title, function)


@pytest.fixture(scope="module")
def known(shared_store):
    empty(shared_store)
    computed = []
    study = plan_study(
        sweeps="ratio=0.5,0.9", algorithms="bfoa,es", instances=2, evaluations=900, name="study"
    )
    for plan in (plan_equations(["I.13.4", "I.27.6"]), plan_nk(8, 4, name=MAXIMISED), study):
        carry_out(plan, shared_store, keep=computed.append)
    runs = [
        each.runs.join(each.optima[["label", "hit"]], on="ended_in").assign(
            landscape=each.properties["name"], value=each.properties["value"]
        )
        for each in computed
        if each.runs is not None
    ]
    return SimpleNamespace(
        landscapes={each.properties["name"]: each for each in computed},
        table=pd.DataFrame([each.properties for each in computed]).set_index("name"),
        runs=pd.concat(runs),
    )


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.title)
def test_the_answer(shared_store, known, example):
    names = {"landscape": [SYMBOLIC, MAXIMISED], "symbolic": [SYMBOLIC]}.get(example.about, ["study"])
    for name in names:
        answer = pd.DataFrame(shared_store.query(example.cypher, {"name": name}).records())
        assert len(answer)
        CHECKS[example.title](answer, known.landscapes.get(name, known))


def test_the_docs_hold_the_same_queries():
    assert write_cookbook.PAGE.read_text(encoding="utf-8") == write_cookbook.page()


def test_the_schema_names_what_the_store_holds(shared_store, known):
    for label, text in schema().nodes.items():
        rows = shared_store.query(f"MATCH (n:{label}) UNWIND keys(n) AS key RETURN DISTINCT key").rows
        assert set(re.findall(r"`(\w+)`", text)) <= {key for [key] in rows}
    for pattern in schema().relationships:
        bare = re.sub(r" \{.*\}", "", pattern)
        assert shared_store.query(f"MATCH {bare} RETURN 1 LIMIT 1").rows, pattern


@check("What is stored?")
def _(answer, known):
    assert dict(answer[["kind", "optima"]].values) == known.table.groupby("kind")["nodes"].sum().to_dict()


@check("Which equations are hardest?")
def _(answer, known):
    needed = known.table.query("kind == 'symbolic'")["evaluations_to_hit"].astype(float).fillna(1e99)
    assert needed[answer["name"]].tolist() == sorted(needed, reverse=True)


@check("What does linear scaling change?")
def _(answer, known):
    assert answer["name"].tolist() == ["I.13.4/none", "I.27.6/none"]
    assert (
        answer["optima_scaled"].tolist() == known.table["nodes"][["I.13.4/linear", "I.27.6/linear"]].tolist()
    )


@check("Which networks are more clustered than chance?")
def _(answer, known):
    excess = known.table.eval("clustering - random_clustering")
    assert excess[answer["name"]].tolist() == sorted(excess[excess > 0], reverse=True)


def assert_top_ten(answer, optima, shown, column, *, ascending=False):
    assert answer[shown].tolist() == sorted(optima[column], reverse=not ascending)[:10]
    assert set(zip(answer.iloc[:, 0], answer[shown], strict=True)) <= set(
        zip(optima["label"], optima[column], strict=True)
    )


@check("Which are the best optima?")
def _(answer, landscape):
    assert_top_ten(answer, landscape.optima, "fitness", "fitness", ascending=not landscape.maximise)


@check("Where does search get stuck?")
def _(answer, landscape):
    assert_top_ten(answer, landscape.optima.query("not hit"), "basin", "basin_size")


@check("Which optima are hubs?")
def _(answer, landscape):
    assert_top_ten(answer, landscape.optima, "degree", "degree")


@check("Where do the funnels lead?")
def _(answer, landscape):
    assert_top_ten(answer, landscape.optima.query("sink"), "optima_in_funnel", "funnel_size")


@check("What surrounds the best optimum?")
def _(answer, landscape):
    best = answer["best"][0]
    assert best["fitness"] == landscape.properties["best_fitness"]
    edges = pd.concat([landscape.transitions, landscape.escapes])
    around = edges[
        (edges["source"] == best["solution_number"]) ^ (edges["target"] == best["solution_number"])
    ]
    assert [edge["weight"] for edge in answer["edge"]] == sorted(around["weight"], reverse=True)[:50]


@check("How does the farthest optimum reach the best?")
def _(answer, landscape):
    stops = answer["way"][0][::2]
    assert len(stops) - 1 == landscape.optima["hops_to_best"].max() > 0
    assert stops[-1]["fitness"] == pytest.approx(landscape.properties["best_fitness"])


@check("How does a descent reach the best expression?")
def _(answer, landscape):
    labels = [*landscape.optima["label"], *landscape.members["label"]]
    steps = {
        (labels[a], move, labels[b]) for a, b, move in landscape.steps[["source", "target", "move"]].values
    }
    assert set(map(tuple, answer[["before", "move", "after"]].values)) <= steps
    assert answer["before"].tolist()[1:] == answer["after"].tolist()[:-1]
    assert answer["error_after"].iloc[-1] == pytest.approx(landscape.properties["best_fitness"], abs=1e-18)


@check("Which moves do descents use?")
def _(answer, landscape):
    assert dict(answer.values) == Counter(landscape.steps["move"])


@check("Which moves leave the largest trap?")
def _(answer, landscape):
    optima = landscape.optima
    trap = optima["label"].tolist().index(answer["trap"][0])
    assert optima["basin_size"][trap] == optima.query("not hit")["basin_size"].max()
    basins = [*optima.index, *landscape.members["basin"]]
    exits = landscape.neighbours[[basins[source] == trap for source in landscape.neighbours["source"]]]
    assert dict(answer[["move", "exits"]].values) == Counter(exits["move"])
    assert answer["to_a_hit"].sum() == sum(optima["hit"][basins[target]] for target in exits["target"])


@check("Which optima are one function written in several ways?")
def _(answer, landscape):
    sizes = landscape.optima["function_class"].value_counts()
    assert answer["optima"].tolist() == sizes[sizes > 1].tolist()[:10]


@check("Which local optimum traps each optimiser most often?")
def _(answer, known):
    counts = known.runs.query("not hit and error < 0.999").value_counts(["algorithm", "landscape", "label"])
    assert dict(answer[["algorithm", "runs"]].values) == counts.groupby("algorithm").max().to_dict()
    assert all(counts[row.algorithm, row.landscape, row.optimum] == row.runs for row in answer.itertuples())


@check("Do optimisers miss the best basin, or fail to finish in it?")
def _(answer, known):
    means = known.runs.groupby("algorithm")[["hit", "success"]].mean()
    assert answer[["in_best_basin", "success"]].values == pytest.approx(means.loc[answer["algorithm"]].values)


@check("How does the error change along each sweep?")
def _(answer, known):
    means = known.runs.groupby(["value", "algorithm"])["error"].mean()
    assert answer["mean_error"].tolist() == pytest.approx(means.tolist())
