"""Everything about one optimum."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from explorer.figures.details import descents_figure
from explorer.panels.facts import Fact, defined_facts, fact_table
from explorer.panels.formulas import show_formula, show_prediction
from explorer.panels.network import way_to_best
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.shell.rows import row_table
from explorer.wording import count, fitness_title, goal, hit_title, legible, number
from ingest.store import views
from search.network.definitions import OPTIMUM_METRICS
from search.network.model import Properties

_MOST_MEMBERS = 60
_MOST_NEIGHBOURS = 200
_MOST_MOVES = 5

Select = Callable[[int | None], None]


def optimum_panel(landscape: Properties, optimum: Properties, select: Select) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.tags(_standing(landscape, optimum))
        if landscape["nodes"] > 1:
            st.button("Metrics", icon=":material/close:", type="tertiary", on_click=select, args=[None])
    fitted = landscape["kind"] == "symbolic"
    if fitted:
        show_formula(landscape, optimum["expression"])
    else:
        text.heading(optimum["label"][:300], 4)
    if optimum.get("position"):
        text.paragraph(f"At ({number(optimum['position'], 6)})")
    parts = {"fit": "Fit"} if fitted else {}
    parts |= {"neighbours": "Neighbours", "basin": "Basin", "way": "Way to best", "facts": "Facts"}
    match address.choose(st.segmented_control, "Detail", parts, key="detail", label_visibility="collapsed"):
        case "fit":
            show_prediction(landscape, optimum["expression"], "prediction")
            text.caption("As found, in SI units:")
            text.code(optimum["expression"])
        case "neighbours":
            _neighbours(landscape, optimum, select)
        case "basin":
            _basin(landscape, optimum)
        case "way":
            _way(landscape, optimum, select)
        case _:
            _facts(optimum)


def _standing(landscape: Properties, optimum: Properties) -> list[str]:
    # A trajectory passes through points that need not be optima.
    usual, size = (
        ("Location", "Visits") if landscape["kind"] == "trajectories" else ("Local optimum", "Basin")
    )
    kind = hit_title(landscape) if optimum["hit"] else "Sink" if optimum["sink"] else usual
    tags = [kind, f"{fitness_title(landscape)} {number(optimum.get('fitness'), 6)}"]
    return [*tags, f"{size} {number(optimum['basin_size'])}"] if "basin_size" in optimum else tags


def _starred(landscape: Properties, table: pd.DataFrame) -> pd.DataFrame:
    table = legible(landscape, table)
    labels = [f"★ {label}" if hit else label for label, hit in zip(table["label"], table["hit"], strict=True)]
    return table.assign(label=pd.Series(labels, table.index, "str")).set_index("number")


def _neighbours(landscape: Properties, optimum: Properties, select: Select) -> None:
    model = landscape["structure_edges"]
    joined = database.read(
        views.neighbours,
        landscape["name"],
        optimum["solution_number"],
        views.EdgeChoice(model),
        most=_MOST_NEIGHBOURS,
    )
    if joined.empty:
        text.caption("No edge joins it to another optimum.")
        return
    headings = {
        "label": "Optimum",
        "fitness": fitness_title(landscape),
        "weight_out": "Out",
        "weight_in": "In",
    }
    moves = [
        ", ".join(each[:_MOST_MOVES]) + f" and {len(each) - _MOST_MOVES} more" * (len(each) > _MOST_MOVES)
        for each in joined["moves"]
    ]
    headings |= {"moves": "Moves"} if any(moves) else {}
    row_table(
        _starred(landscape, joined.assign(moves=moves)), headings, "neighbours", on_click=select, height=400
    )
    part = f"The first {len(joined)} of " if len(joined) < optimum["degree"] else ""
    crossing = " The moves, commonest first, cross between the two basins." if any(moves) else ""
    text.caption(
        f"{part}{count(optimum['degree'], 'neighbour')}, by the weight of the {model} edges out to each "
        f"and in from it.{crossing}"
    )


def _basin(landscape: Properties, optimum: Properties) -> None:
    name, selected, title = landscape["name"], optimum["solution_number"], fitness_title(landscape)
    found = database.read(views.descents, name, selected, most=_MOST_MEMBERS)
    if not found:
        alone = optimum.get("basin_size") == 1 and landscape["kind"] in ("symbolic", "table", "nk")
        text.caption("It is alone in its basin." if alone else "The store holds no members of its basin.")
        return
    descents = [
        legible(landscape, pd.DataFrame(each, columns=["label", "fitness", "move"])) for each in found
    ]
    chart(descents_figure(descents, title), "descents", filename=f"{name}-basin")
    others = optimum["basin_size"] - 1
    part = f"the {len(found)} worst stored of " if len(found) < others else ""
    member = st.selectbox(
        f"Descents from {part}its {count(others, 'other member')}",
        range(len(found)),
        format_func=lambda index: f"{index + 1}.  {descents[index]['label'][0]}",
        key=f"member-{hash(name)}-{selected}",
    )
    steps = descents[member].fillna({"move": ""})
    row_table(steps, {"label": "Solution", "fitness": title, "move": "Next move"}, "descent")


def _way(landscape: Properties, optimum: Properties, select: Select) -> None:
    end = goal(landscape)
    way = way_to_best(landscape, optimum["solution_number"])
    if way.empty:
        text.notice(f"No {landscape['funnel_edges']} edges lead from here to {end}.", "warning")
    elif len(way) == 1:
        text.notice(f"It is {end}.", "success")
    else:
        text.caption(
            f"{count(len(way) - 1, landscape['funnel_edges'] + ' edge')} to {end}, worsening ones included."
        )
        stops = _starred(landscape, way.assign(hop=range(len(way))))
        headings = {"hop": "Hop", "label": "Optimum", "fitness": fitness_title(landscape)}
        row_table(stops, headings, "way", on_click=select, height=400)


def _facts(optimum: Properties) -> None:
    own = {
        "key": "Key",
        "size": "Size",
        "mse": "Mean squared error",
        "algorithms": "Visited by",
        "role": "Role",
    }
    facts = [Fact(title, [number(optimum[key])[:300]]) for key, title in own.items() if key in optimum]
    fact_table([*facts, *defined_facts(optimum, OPTIMUM_METRICS)])
