import numpy as np
import pandas as pd
import pytest

from explorer.wording import legible, number, share, without_flags


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (None, "–"),
        (np.nan, "–"),
        (np.True_, "yes"),
        (np.int64(12345), "12,345"),
        (1234.6, "1,235"),
        (4.66e-32, "4.66e-32"),
    ],
)
def test_numbers(value, written):
    assert number(value) == written


def test_a_share_never_rounds_some_to_none_or_most_to_all():
    assert list(map(share, [0, 0.001, 0.5, 0.999, 1])) == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_options_are_called_what_the_forms_call_them_and_users_words_are_left():
    assert without_flags("'a--b' is odd. Use --free-units.") == "'a--b' is odd. Use “Free units”."


def test_labels_lose_only_the_brackets_that_do_not_shape_the_tree():
    table = pd.DataFrame({"label": ["(((a*b)*c)+(a/(b*c)))", "(a+(b-(c*-2)))"]})
    assert list(legible({"operators": "paper"}, table)["label"]) == ["a*b*c + a/(b*c)", "a + (b - c*-2)"]
    assert legible({"kind": "table"}, table) is table
