"""Small tables of named values, each name with its definition as a tooltip."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from explorer.wording import number
from search.network.definitions import METRICS, Definition
from search.network.model import Properties

# Each metric that has a baseline, with the random graphs' counterpart
_BASELINES = {
    "clustering": "random_clustering",
    "path_length": "random_path_length",
    "largest_component_path_length": "random_path_length",
    "components": "random_components",
    "largest_component_share": "random_largest_component_share",
}
HEADLINE = [
    "nodes",
    "edges",
    "hits",
    "success_rate",
    "clustering",
    "path_length",
    "components",
    "largest_component_share",
    "sinks",
    "global_funnel_share",
    "global_sink_strength",
]


class Fact(NamedTuple):
    title: str
    values: Sequence[str]
    definition: str = ""


def fact_table(facts: Iterable[Fact], headings: Sequence[str] = ()) -> None:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    rows = []
    for fact in facts:
        tooltip = f' tabindex="0" data-definition="{escape(fact.definition)}"' if fact.definition else ""
        cells = "".join(f"<td>{escape(value)}</td>" for value in fact.values)
        rows.append(f'<tr><th scope="row"><span{tooltip}>{escape(fact.title)}</span></th>{cells}</tr>')
    st.html(f'<table class="facts"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>')


def defined_facts(properties: Properties, definitions: Mapping[str, Definition]) -> list[Fact]:
    return [
        Fact(definition.title, [metric_text(properties, name)], definition.text)
        for name, definition in definitions.items()
        if properties.get(name) is not None and not isinstance(properties[name], list)
    ]


def metric_text(landscape: Properties, name: str) -> str:
    value = landscape.get(name)
    spread = landscape.get(f"{name}_spread")
    estimated = "≈ " if value is not None and name in (landscape.get("estimates") or ()) else ""
    shown = number(value, 6 if name == "best_fitness" else 3)
    return estimated + shown + (f" ± {number(spread, 2)}" if spread else "")


def headline_metrics(landscape: Properties) -> None:
    """The metrics that tell most, beside those of random graphs of the same size."""
    path = "largest_component_path_length" if landscape.get("path_length") is None else "path_length"
    facts = []
    for name in (path if name == "path_length" else name for name in HEADLINE):
        if landscape.get(name) is None:
            continue
        definition, baseline = METRICS[name].text, ""
        if landscape.get(random := _BASELINES.get(name, "")) is not None:
            baseline = metric_text(landscape, random)
            definition += f" Random: {METRICS[random].text[0].lower()}{METRICS[random].text[1:]}"
        facts.append(Fact(METRICS[name].title, [metric_text(landscape, name), baseline], definition))
    fact_table(facts, ["", "This network", "Random ± s.d."])
