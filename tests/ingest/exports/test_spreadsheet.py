import csv
import io

import numpy as np
import pandas as pd
import pytest

from ingest.exports.spreadsheet import csv_bytes


def rows(table):
    return list(csv.reader(io.StringIO(csv_bytes(table).decode(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-x*y", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "-1+A1"])
@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_a_formula_stays_text_in_cells_and_headers(text, dtype):
    assert rows(pd.DataFrame({text: pd.Series([text], dtype=dtype)})) == [["'" + text], ["'" + text]]


@pytest.mark.parametrize("text", ["x-y", "-1.5e-3", "0010", 'say "a,b"\nagain', "σ"])
def test_other_text_is_unchanged(text):
    assert rows(pd.DataFrame({"cell": [text]}))[1] == [text]


def test_numbers_keep_every_digit():
    table = pd.DataFrame({"real": [-0.1 - 0.2, 1e-300, -np.inf], "whole": [-1, 2**62 + 1, 0]})
    read = pd.read_csv(io.BytesIO(csv_bytes(table)))
    pd.testing.assert_frame_equal(read, table, check_exact=True)


def test_lists_become_json_and_missing_values_empty_cells():
    table = pd.DataFrame(
        {
            "list": [np.array([-1.5, 2.0]), ["=a"], None],
            "mixed": [-2, "=b", None],
            "flag": [True, None, False],
            "nothing": [None, None, None],
            "huge": [2**70, 1, None],
        }
    )
    assert rows(table)[1:] == [
        ["[-1.5, 2.0]", "-2", "true", "", str(2**70)],
        ['["=a"]', "'=b", "", "", "1"],
        ["", "", "false", "", ""],
    ]


def test_a_table_without_rows_keeps_its_header():
    assert rows(pd.DataFrame(columns=["a", "b"])) == [["a", "b"]]
