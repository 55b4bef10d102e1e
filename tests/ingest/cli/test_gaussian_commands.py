from pathlib import Path

import pandas as pd
import pytest

from ingest.pipeline import carry_out
from ingest.recipes.gaussians import plan_study
from ingest.recipes.replay import replay_run
from ingest.store.study_views import study_curves, study_runs
from search.continuous.basins import basins_of
from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.errors import LonscapeError

EXAMPLE = f"{Path(__file__).parents[3] / 'examples' / 'differential_evolution.py'}:scipy_de"
SMALL = ["--instances", 2, "--runs", 2, "--evaluations", 300]


def test_a_landscape_is_stored_as_a_network_like_any_other(lonscape, store):
    [printed] = lonscape("ingest", "msg", "--local-optima", 8, "--dimension", 1, "--json").json
    assert printed["name"] == "msg/local_optima=8/dimension=1"
    assert printed["nodes"] + printed["hidden_optima"] == 9 and printed["hidden_optima"] > 0
    landscape = store.load_landscape(printed["name"])
    assert landscape.optima["hit"].tolist() == [True] + [False] * (printed["nodes"] - 1)
    assert landscape.optima["basin_size"].sum() == pytest.approx(1)
    assert landscape.transitions.groupby("source")["weight"].sum().between(0, 1, "right").all()
    assert len(landscape.transitions) >= 2 * (printed["nodes"] - 1)


def test_the_default_study_is_the_papers():
    plan = plan_study()
    settings = plan.study.settings
    assert len(plan.recipes) == 45 * 10
    runs = len(plan.recipes) * len(settings["algorithms"]) * settings["runs_per_instance"]
    assert runs * settings["evaluations"] == 720_000_000
    assert (settings["ba_shrink"], settings["es_adapt"]) == (1, 0)
    book = plan_study(preset="Book").study.settings
    assert (book["ba_shrink"], book["es_adapt"]) == (0.95, 1)


def test_every_stored_run_is_joined_to_its_basin_and_can_be_replayed(lonscape, store):
    options = ["--sweep", "dimension=1,3", "--algorithms", f"all,{EXAMPLE}", "--set", "ba.shrink=0.9", *SMALL]
    landscapes = lonscape("ingest", "study", *options, "--seed", 7, "--name", "s", "--jobs", 1, "--json").json
    [study] = store.list_studies()
    assert study["complete"] and (study["ba_shrink"], study["pso_population"]) == (0.9, 50)
    runs = study_runs(store, "s").merge(study_curves(store, "s"))
    assert len(runs) == 2 * 2 * 9 * 2
    gaussians = {each["name"]: generate(Characteristics.of(each), each["seed"]) for each in landscapes}
    for run in runs.itertuples():
        algorithm = EXAMPLE if run.algorithm == "scipy_de" else run.algorithm
        trajectory = replay_run(store, run.landscape, algorithm, run.seed)
        assert trajectory.error == run.error == run.curve[-1]
        assert len(trajectory.points) == run.evaluations == 300
        assert run.optimum == f"peak-{basins_of(gaussians[run.landscape], trajectory.best[None])[0]}"
    assert len(study_curves(store, "s", "dimension", 3.0)) == len(runs) / 2

    def scipy_de(objective, bounds, budget, rng):
        objective(bounds[:, 0])

    with pytest.raises(LonscapeError, match="Its code has changed"):
        replay_run(store, landscapes[0]["name"], scipy_de, 0)
    with pytest.raises(LonscapeError, match="No run of pso with seed 2"):
        replay_run(store, landscapes[0]["name"], "pso", 2)


def computed_runs(jobs, **options):
    kept = []
    outcome = carry_out(plan_study(name="s", evaluations=300, **options), None, jobs=jobs, keep=kept.append)
    assert not outcome.failed
    runs = pd.concat(each.runs.assign(landscape=each.properties["name"]) for each in kept)
    return runs.set_index(["landscape", "algorithm", "seed"]).sort_index()


def test_runs_depend_neither_on_the_cores_nor_on_the_rest_of_the_study():
    whole = {"sweeps": "ratio=0.1,0.9", "algorithms": ["all", EXAMPLE], "instances": 2, "runs": 3}
    alone = computed_runs(1, **whole)
    pd.testing.assert_frame_equal(computed_runs(2, **whole), alone)
    part = computed_runs(3, sweeps="ratio=0.9", algorithms="hs,bfoa", instances=1, runs=2)
    pd.testing.assert_frame_equal(part, alone.loc[part.index])


def test_a_failing_optimiser_is_named_and_can_be_entered_again_once_fixed(lonscape, store, tmp_path):
    file = tmp_path / "mine.py"
    command = [
        "ingest",
        "study",
        "--sweep",
        "ratio=0.5",
        "--algorithms",
        f"{file}:guess",
        *SMALL,
        "--jobs",
        1,
    ]
    file.write_text("def guess(objective, bounds, budget, rng):\n    print('hello')\n    objective(centre)\n")
    failed = lonscape(*command)
    assert failed.code == 1 and "Traceback" not in failed.messages
    assert "mine.py:guess failed at line 3 with NameError" in " ".join(failed.messages.split())
    file.write_text(file.read_text().replace("centre", "bounds.mean(axis=1)"))
    assert [each["algorithms"] for each in lonscape(*command, "--json").json] == [["guess"]] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("msg --dimension 0", "dimension cannot be 0"),
        ("msg --ratio 1.5", "ratio cannot be 1.5"),
        ("msg --boundary nan", "boundary cannot be nan"),
        ("msg --local-optima -1", "local-optima cannot be -1"),
        ("msg --dimension 100 --local-optima 500", "at most 24 local optima"),
        ("msg --basin-samples 1000", "Make basin-samples 1024"),
        ("study --evaluations 49", "below the population of bfoa (50)"),
        ("study --algorithms pso --set pso.population=400 --evaluations 300", "population of pso (400)"),
        ("study --algorithms swarm", "no optimiser 'swarm'"),
        ("study --algorithms nowhere.py:mine", "no file nowhere.py"),
        ("study --sweep size", "no sweep 'size'"),
        ("study --sweep ratio=0.5,2", "ratio cannot be 2"),
        ("study --sweep dimension --dimension 5", "both swept and fixed"),
        ("study --preset fast", "no preset 'fast'"),
        ("study --set ba.shrunk=0.9", "no parameter 'shrunk'"),
        ("study --set ba.shrink=much", "ba.shrink cannot be much"),
        ("study --set shrink", "OPTIMISER.PARAMETER=VALUE"),
        ("study --set es.population=10", "es.children (20) cannot exceed es.population (10)"),
        ("study --algorithms pso --set ba.shrink=0.9", "ba is not in the study"),
        ("study --runs 0", "runs cannot be 0"),
        ("study --instances 9000", "A study holds at most"),
    ],
)
def test_nonsense_is_refused_before_any_work(lonscape, monkeypatch, arguments, message):
    monkeypatch.setattr("ingest.cli.ingesting._run", lambda *_, **__: pytest.fail("the work began"))
    refused = lonscape("ingest", *arguments.split())
    assert refused.code != 0 and not refused.output
    assert message in " ".join(refused.messages.split())


def test_sweeps_and_names_are_read_as_people_type_them():
    tidy = plan_study(
        sweeps=["local_optima=1,2,3", "ratio"], algorithms=["pso", "ga"], changes={"ga.bits": 8}
    )
    typed = plan_study(sweeps="Ratio, local-optima=3..1", algorithms="GA, pso,", changes="GA.bits = 8")
    assert typed.study == tidy.study
