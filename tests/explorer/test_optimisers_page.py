import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from ingest.pipeline import carry_out
from ingest.recipes.gaussians import plan_msg, plan_study
from ingest.store.study_views import study_runs


def traces(tab, key):
    return tab.chart(key).evaluate("plot => plot.data.map(trace => trace.name ?? trace.type)")


def test_the_surface_follows_its_sliders_and_a_study_starts_from_the_page(tab, store):
    carry_out(plan_msg(), store)
    tab.open("optimisers")
    tab.sees("This landscape has 4 optima. The run")
    assert traces(tab, "basins") == ["heatmap", "evaluated", "best so far", "best", "optima"]
    tab.page.get_by_role("slider", name="Local optima").press("ArrowLeft")
    tab.sees("This landscape has 3 optima.")
    tab.settle()
    tab.page.get_by_role("slider", name="Dimension").press("ArrowRight")
    tab.sees("projected onto it")
    assert tab.parameters == {"local_optima": ["2"], "dimension": ["3"]}

    tab.open("optimisers", dimension=1, optimiser="none")
    assert "heatmap" not in traces(tab, "surface") and "evaluated" not in traces(tab, "surface")

    tab.press("New study")
    changes = tab.page.get_by_label("Changed parameters")
    changes.fill("ba.shrink=2")
    changes.press("Enter")
    tab.press("Start the study")
    tab.sees("ba.shrink cannot be 2")
    assert not store.list_studies()

    tab.press("Sweeps")
    tab.press("Run a quick study")
    tab.sees("The quick study is ready")
    tab.dismiss()
    [study] = store.list_studies()
    assert study["complete"] and len(study["sweeps"]) == 5
    assert set(traces(tab, "sweep")) >= set(study["algorithms"])


def test_a_study_leads_from_its_sweeps_to_the_replay_of_a_trapped_run(tab, store):
    def mine(objective, bounds, budget, rng):
        objective(rng.uniform(*bounds.T, (budget, len(bounds))))

    mine.__name__ = "<b>mine</b>"
    sweeps, name = ["ratio=0.5,0.9", "dimension=2,3", "boundary=30,90"], "*study* <i>"
    plan = plan_study(
        sweeps=sweeps, algorithms=["es", "shc", mine], instances=2, runs=4, evaluations=500, name=name
    )
    carry_out(plan, store, jobs=1)
    runs = study_runs(store, name)

    tab.open("optimisers", study=name, sweep="boundary")
    expect(tab.chart("sweep").locator(".legendtext")).to_have_text(["es", "shc", "<b>mine</b>"])
    tab.page.get_by_text("The numbers").click()
    numbers = pd.read_csv(io.BytesIO(tab.download(lambda: tab.press("Download CSV"))))
    expected = runs[runs["sweep"] == "boundary"].groupby(["value", "algorithm"], sort=False)["error"].mean()
    assert numbers["mean_error"].tolist() == pytest.approx(expected.tolist())

    for view, key, drawn in [
        ("Resilience", "radar", "es"),
        ("Convergence", "progress", "shc"),
        ("Pairs", "pairs", "heatmap"),
        ("Traps", "outcomes", "Trapped in a local basin"),
    ]:
        tab.press(view)
        assert drawn in traces(tab, key)

    tab.click_first_row(16)
    tab.sees(re.compile("The run (was trapped|never left)"))
    assert tab.parameters["optimiser"] == ["es"]
    assert "best so far" in traces(tab, "basins")
    tab.choose("Optimiser", "<b>mine</b>")
    tab.sees("this page cannot replay <b>mine</b>")
