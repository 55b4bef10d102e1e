"""A report as one HTML page that loads nothing."""

import json
from collections import Counter
from importlib import resources
from importlib.metadata import version
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from explorer.reports.document import Figure, Report, Verdict, Verdicts, cell_text


def page_html(report: Report) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"cell": cell_text, "plot": _plot, "tally": _tally}
    source = resources.files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        report=report, version=version("lonscape"), plotly=get_plotlyjs()
    )


def _plot(figure: Figure) -> dict[str, Any]:
    plot = json.loads(figure.figure.to_json())
    for trace in plot["data"]:
        # A page may hold only about 16 WebGL contexts, and they do not export as vectors.
        if trace["type"] == "scattergl":
            trace["type"] = "scatter"
    return plot


def _tally(verdicts: Verdicts) -> list[tuple[Verdict, int]]:
    counts = Counter(claim.verdict for claim in verdicts.claims)
    return [(verdict, counts[verdict]) for verdict in Verdict if counts[verdict]]
