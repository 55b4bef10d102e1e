"""`ingest equation`, `formula` and `equations`, and `catalogue`."""

import pytest

NEWTON = ("F = m*a", "--var", "m [kg] 1..5", "--var", "a [m/s^2] 1..5", "--var", "F [N]")


@pytest.fixture
def ingest(lonscape):
    return lambda *arguments: lonscape("ingest", *arguments, "--no-store", "--jobs", 1)


def names(finished):
    return [landscape["name"] for landscape in finished.json]


def test_an_equation_defaults_to_both_scalings_and_the_papers_operators(ingest):
    landscapes = ingest("equation", "i.39.10", "--json").json
    assert [(each["name"], each["operators"]) for each in landscapes] == [
        ("I.39.1/none", "paper"),
        ("I.39.1/linear", "paper"),
    ]


def test_a_catalogue_result_is_printed_simplified(ingest):
    printed = ingest("equation", "I.12.2", "--scaling", "linear").output
    assert "F = q1*q2/(4*pi*epsilon*r^2)" in printed
    assert r"F = \frac{q_{1}\,q_{2}}{4\,\pi\,\epsilon\,r^{2}}" in printed


def test_a_range_of_seeds_repeats_on_fresh_rows(ingest):
    finished = ingest("equation", "I.8.14", "--scaling", "linear", "--seed", "0..2", "--json")
    assert names(finished) == ["I.8.14/linear", "I.8.14/linear/seed=1", "I.8.14/linear/seed=2"]
    assert len({landscape["best_fitness"] for landscape in finished.json}) == 3


@pytest.mark.parametrize(
    ("option", "suffix", "stored"),
    [
        (["--max-exponent", 2], "max-exponent=2", {"max_exponent": 2}),
        (["--integers", "2,5"], "integers=2,5", {"integers": [2, 5]}),
        (["--max-size", 11], "max-size=11", {"max_size": 11}),
        (["--moves", "add,replace"], "moves=replace,add", {"moves": ["replace", "add"]}),
        (["--replace-root"], "replace-root", {"replace_root": True}),
        (["--max-starts", 5], "max-starts=5", {"max_starts": 5, "starts": 5, "sampled": True}),
        (["--rows", 30], "rows=30", {"rows": 30}),
    ],
)
def test_each_setting_is_named_stored_and_changes_the_search(ingest, option, suffix, stored):
    command = ("equation", "I.27.6", "--scaling", "none", "--json")
    [usual], [varied] = ingest(*command).json, ingest(*command, *option).json
    assert varied["name"] == f"I.27.6/none/{suffix}"
    assert {key: varied[key] for key in stored} == stored
    assert varied["evaluations"] != usual["evaluations"]


def test_spelling_out_the_defaults_changes_nothing(ingest):
    options = ("--integers", "-3..3", "--max-size", 42, "--seed", 0, "--rows", 100, "--edges", "visited")
    spelt, plain = ingest("equation", "I.12.1", *options, "--json"), ingest("equation", "I.12.1", "--json")
    assert [each["fingerprint"] for each in spelt.json] == [each["fingerprint"] for each in plain.json]


def test_a_suite_names_the_equations_that_cannot_start_and_carries_on(ingest):
    finished = ingest("equation", "I.12.1", "I.47.23", "--json")
    assert names(finished) == ["I.12.1/none", "I.12.1/linear"]
    for words in ("I.47.23", "cannot start", "square root", "--operators extended"):
        assert words in finished.messages


def test_a_name_is_whole_for_one_landscape_and_a_prefix_for_several(ingest):
    assert names(ingest("formula", *NEWTON, "--name", "mine", "--json")) == ["mine"]
    several = ingest("equation", "I.12.1", "I.12.5", "--scaling", "none", "--name", "mine", "--json")
    assert names(several) == ["mine/I.12.1/none", "mine/I.12.5/none"]


def test_a_formula_defaults_to_linear_scaling_and_the_extended_operators(ingest):
    declared = ("--var", "n0 [1/cm^3] 1..5", "--var", "E [meV] 1..50", "--var", "T [degC] 0..100")
    [landscape] = ingest("formula", "n = n0*exp(-E/(k_B*T))", *declared, "--constant", "k_B", "--json").json
    assert (landscape["scaling"], landscape["operators"]) == ("linear", "extended")
    assert landscape["law"] == "n = n0*exp(-E/(k_B*T))"


def test_a_file_of_equations(ingest, tmp_path):
    file = tmp_path / "laws.toml"
    file.write_text(
        '[newton]\nformula = "F = m*a"\nvariables = ["m [kg] 1..5", "a [m/s^2] 1..5", "F [N]"]\n'
        '[weight]\nformula = "W = m*g"\nvariables = ["m [kg] 1..5"]\nconstants = ["g"]\n'
    )
    landscapes = ingest("equations", file, "--json").json
    assert [(each["name"], each["law"]) for each in landscapes] == [
        ("laws/newton/linear", "F = m*a"),
        ("laws/weight/linear", "W = m*g"),
    ]
    assert names(ingest("equations", file, "--only", "weight", "--json")) == ["laws/weight/linear"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["equation", "I.27.66"], ["I.27.6", "lonscape catalogue"]),
        (["equation", "I.12.1", "--scaling", "log"], ["none, linear or both"]),
        (["equation", "I.12.1", "--seed", "5..1"], ["rising range"]),
        (["equation", "I.12.1", "--seed", "0..999999999999999999"], ["at most 1,000"]),
        (["equation", "I.12.1", "--rows", 10**9], ["limit of 2,000,000"]),
        (["equation", "I.12.1", "--rows", 3, "--scaling", "linear"], ["fewer than 4 rows"]),
        (["equation", "feynman", "--seed", "0..999"], ["the limit is 20,000"]),
        (["equation", "I.12.1", "--moves", "swap"], ["swap", "replace"]),
        (["formula", *NEWTON, "--max-size", 9], ["--max-size", "--operators paper"]),
        (["formula", *NEWTON, "--free-units", "--scaling", "none"], ["--scaling linear"]),
        (["formula", *NEWTON, "--constant", "Z"], ["not a known constant", "k_B"]),
        (
            ["formula", "E = k*x**2/(x+2)", "--var", "k [N] 1..2", "--var", "x [m] 1..2"],
            ["x+2", "in m", "pure"],
        ),
        (["data", "absent.csv"], ["no file"]),
    ],
)
def test_bad_input_names_the_cause(ingest, arguments, words):
    refused = ingest(*arguments)
    assert (refused.code, refused.output) == (1, "")
    assert [word for word in words if word not in refused.messages] == []


def test_the_catalogue_is_listed(lonscape):
    assert len(lonscape("catalogue", "--json").json) == 120
    assert len(lonscape("catalogue", "paper", "--json").json) == 27
    assert "F = mu*Nn" in lonscape("catalogue", "I.12.1").output
