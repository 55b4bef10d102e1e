import json
import re

import pandas as pd
import plotly.graph_objects as go
import plotly.io
import pytest

from explorer.reports.document import (
    Claim,
    Figure,
    Gallery,
    Report,
    Section,
    Table,
    Verdict,
    Verdicts,
    cell_text,
)
from explorer.reports.latex import escape, latex_table
from explorer.reports.writer import prepare_folder, write_report
from search.errors import LonscapeError

AWKWARD = r"=1+1 </script><img src=x> \input{a} 5% & x_1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = pd.DataFrame({"name": [AWKWARD, "plain"], "error": [1 / 3, None], "hidden": [1, 2]})
    figure = go.Figure(go.Scattergl(x=[1, 2], y=[3, 4], name=AWKWARD))
    blocks = [
        AWKWARD,
        Table("errors", AWKWARD, rows, AWKWARD, {"name": "Name", "error": AWKWARD}),
        Verdicts("verdicts", "Verdicts", [Claim(AWKWARD, AWKWARD, AWKWARD, Verdict.FAILS)]),
        Figure("large", AWKWARD, figure),
        Gallery("Gallery", [Figure("small", AWKWARD, figure, AWKWARD)]),
    ]
    folder = tmp_path_factory.mktemp("report")
    write_report(Report("demo", AWKWARD, AWKWARD, {AWKWARD: AWKWARD}, [Section(AWKWARD, blocks)]), folder)
    return folder


def test_csv_has_every_column_at_full_precision_and_no_formula(folder):
    rows = pd.read_csv(folder / "demo-errors.csv")
    assert list(rows) == ["name", "error", "hidden"]
    assert rows["error"][0] == 1 / 3
    assert rows["name"][0] == "'" + AWKWARD
    assert pd.read_csv(folder / "demo-verdicts.csv")["verdict"].tolist() == ["does not hold"]


def test_latex_shows_the_chosen_columns_and_no_command_of_the_user(folder):
    source = (folder / "demo-errors.tex").read_text()
    assert r"\input" not in source
    assert rf"{escape(AWKWARD)} & 0.333 \\" in source.replace(r"\allowbreak{}", "")
    assert r"plain & -- \\" in source


def test_a_table_wider_than_a_line_shares_it():
    rows = pd.DataFrame({"formula": ["mass*speed+" * 20], "remark": ["word " * 20], "hits": [3]})
    source = latex_table(Table("wide", "Wide", rows), "wide")
    shares = [float(share) for share in re.findall(r"dimexpr([\d.]+)", source)]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=1e-3)
    assert r"mass{*}\allowbreak{}speed" in source


def test_latex_escapes():
    assert escape(r"\a{b}_^~ 5% & #$") == (
        r"\textbackslash{}a\{b\}\_\textasciicircum{}\textasciitilde{} 5\% \& \#\$"
    )
    assert escape("[kg]\n\nλ ≤ Ω") == r"{[}kg{]}  $\lambda$ $\le$ $\Omega$"


def test_the_page_keeps_text_as_text(folder):
    page = (folder / "demo.html").read_text()
    assert "<img src=x>" not in page
    assert "&lt;img src=x&gt;" in page
    plots = re.findall(r'<script type="application/json">(.*?)</script>', page)
    assert [json.loads(plot)["data"][0]["name"] for plot in plots] == [AWKWARD, AWKWARD]


def test_figures_read_back(folder):
    assert plotly.io.read_json(folder / "figures" / "demo-small.json").data[0].y == (3, 4)


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, "–"), (True, "yes"), (12345, "12,345"), (1234.5678, "1,235"), (2e-32, "2e-32"), (1e999, "∞")],
)
def test_cell_text(value, text):
    assert cell_text(value) == text


def test_a_verdict_follows_from_its_parts():
    verdicts = [Verdict.of(*parts) for parts in [(True, True), (True, False), (False,), ()]]
    assert verdicts == [Verdict.HOLDS, Verdict.PARTLY, Verdict.FAILS, Verdict.UNTESTED]


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(LonscapeError, match="is a file"):
        prepare_folder(tmp_path / "notes")
