from dataclasses import replace

import numpy as np

from ingest.recipes.symbolic import plan_data, plan_formula, plan_stored
from search.work import SERIAL

TABLE = ("force.csv", b"m [kg],a [m/s^2],F [N]\n2,3,6\n5,1.5,7.5\n4,7,28\n1,9,9\n3,4,12\n8,2,16\n")


def computed(plan):
    [recipe] = plan.recipes
    landscape = recipe.compute(SERIAL)
    return replace(landscape, properties=recipe.settings | landscape.properties | {"name": recipe.name})


def test_a_stored_formula_keeps_its_rows_and_draws_fresh_ones_for_another_seed():
    def plan(seed):
        variables = ["flow rate [L/s] 1..5", "t [min] 1..2"]
        return plan_formula("V = flow rate*t", variables=variables, operators="paper", seed=seed, rows=20)

    stored = computed(plan(3))
    assert computed(plan_stored(stored)).dataset.equals(stored.dataset)
    assert computed(plan_stored(stored, seed=4)).dataset.equals(computed(plan(4)).dataset)
    assert not computed(plan(4)).dataset.equals(stored.dataset)


def test_stored_measurements_are_searched_again_without_their_file():
    stored = computed(plan_data(TABLE, operators="paper"))
    again = computed(plan_stored(stored, operators="extended"))
    assert again.dataset.equals(stored.dataset)
    assert (again.properties["operators"], again.properties["law"]) == ("extended", "F = m*a")


def test_other_content_keeps_the_name_and_changes_the_fingerprint():
    [first], [second] = (plan_data((TABLE[0], TABLE[1] + extra)).recipes for extra in (b"", b"7,7,49\n"))
    assert first.name == second.name == "force/linear"
    assert first.fingerprint != second.fingerprint


def test_other_units_change_the_name():
    names = {plan_data(TABLE, units=units).recipes[0].name for units in ({}, {"m": "g"}, {"m": "t"})}
    assert len(names) == 3


def test_rows_takes_a_sample_of_the_table():
    whole, sample = (computed(plan_data(TABLE, operators="paper", rows=rows)).dataset for rows in (None, 4))
    assert (len(whole), len(sample)) == (6, 4)
    assert np.isin(sample["F"], whole["F"]).all()
