"""What the optimiser study shows, from the tables of search.continuous.analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from explorer.figures.theme import COLOURS, DASHES, MUTED, SYMBOLS, plain, themed, translucent
from search.continuous.analysis.comparison import FINEST_ERROR
from search.continuous.analysis.traps import OUTCOMES
from search.continuous.characteristics import spoken
from search.continuous.optimisers.catalogue import TITLES

_MEASURES = {
    "mean_error": ("Mean error", ".3g"),
    "error_deviation": ("Standard deviation of the error", ".3g"),
    "success_rate": ("Success rate", ".0%"),
    "expected_running_time": ("Expected running time, in evaluations", ",.0f"),
}
_OUTCOME_COLOURS = dict(zip(OUTCOMES, (COLOURS[2], COLOURS[4], COLOURS[5], MUTED), strict=True))


def _styles(algorithms: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A built-in optimiser looks the same in every study. Users' own follow them, with broken lines."""
    places = {name: place for place, name in enumerate(dict.fromkeys([*TITLES, *algorithms]))}
    styles = {}
    for name in dict.fromkeys(algorithms):
        lap, place = divmod(places[name], len(COLOURS))
        styles[name] = {
            "name": plain(name),
            "legendgroup": plain(name),
            "line": {"color": COLOURS[place], "dash": DASHES[lap % len(DASHES)], "width": 2},
            "marker": {"symbol": SYMBOLS[place], "size": 7},
        }
    return styles


def _band(x: pd.Series, low: pd.Series, high: pd.Series, style: dict[str, Any]) -> go.Scatter:
    known = np.isfinite(low) & np.isfinite(high)
    return go.Scatter(
        x=np.r_[x[known], x[known][::-1]],
        y=np.r_[low[known], high[known][::-1]],
        mode="lines",
        line={"width": 0},
        fill="toself",
        fillcolor=translucent(style["line"]["color"], 0.07),
        legendgroup=style["legendgroup"],
        showlegend=False,
        hoverinfo="skip",
    )


def _panels(titles: Sequence[str], rows: int, **options: Any) -> go.Figure:
    figure = make_subplots(rows, 2, subplot_titles=titles, horizontal_spacing=0.07, **options)
    return figure.update_annotations(font_size=14)


def _with_legend_on_top(figure: go.Figure, height: int) -> go.Figure:
    legend = {"yref": "container", "y": 1, "yanchor": "top"}
    return themed(figure, height=height, legend=legend, margin={"t": 64})


def sweep_figure(summary: pd.DataFrame, sweep: str, *, logarithmic: bool = False) -> go.Figure:
    """Four measures along one sweep, with their intervals as bands."""
    summary = summary[summary["sweep"] == sweep].replace(np.inf, np.nan)
    if logarithmic:
        errors = [column for column in summary if "error" in column]
        summary[errors] = summary[errors].clip(lower=FINEST_ERROR)
    figure = _panels([title for title, _ in _MEASURES.values()], 2, vertical_spacing=0.15)
    bands, lines = [], []
    for algorithm, style in _styles(summary["algorithm"]).items():
        own = summary[summary["algorithm"] == algorithm]
        for place, (measure, (_, digits)) in enumerate(_MEASURES.items()):
            line = go.Scatter(x=own["value"], y=own[measure], mode="lines+markers", **style)
            line.update(showlegend=place == 0, hovertemplate=f"%{{y:{digits}}} at %{{x}}")
            if f"{measure}_low" in own:
                low, high = own[f"{measure}_low"], own[f"{measure}_high"]
                line.customdata = np.c_[low, high]
                line.hovertemplate += f"<br>%{{customdata[0]:{digits}}} to %{{customdata[1]:{digits}}}"
                bands.append((_band(own["value"], low, high, style), place))
            lines.append((line, place))
    traces, places = zip(*bands, *lines, strict=True)
    figure.add_traces(traces, rows=[p // 2 + 1 for p in places], cols=[p % 2 + 1 for p in places])
    values = summary["value"].unique()
    figure.update_xaxes(
        title={"text": spoken(sweep), "standoff": 4}, tickvals=values if len(values) < 16 else None
    )
    figure.update_yaxes(type="log" if logarithmic else "linear", row=1)
    figure.update_yaxes(tickformat=".0%", range=[-0.03, 1.03], row=2, col=1)
    figure.update_yaxes(type="log", exponentformat="SI", minorloglabels="complete", row=2, col=2)
    # With few instances, an interval spans many powers of ten, and would flatten the lines.
    if len(powers := np.log10(summary["expected_running_time"].dropna())):
        ends = [max(powers.min() - 0.5, -0.1), powers.max() + 0.5]
        figure.update_yaxes(range=ends, dtick="D2" if np.ptp(ends) < 3 else 1, row=2, col=2)
    return _with_legend_on_top(figure, 660)


def radar_figure(resilience: pd.DataFrame) -> go.Figure:
    """The most affected optimiser is at the centre of each axis, so a larger area is a more robust one."""
    figure = go.Figure()
    for algorithm, style in _styles(resilience["algorithm"]).items():
        own = resilience[resilience["algorithm"] == algorithm]
        closed = pd.concat([own, own[:1]])
        figure.add_scatterpolar(
            r=closed["resilience"],
            theta=closed["sweep"].map(spoken),
            customdata=closed["variation"],
            mode="lines+markers",
            fill="toself",
            fillcolor=translucent(style["line"]["color"], 0.05),
            hoveron="points",
            hovertemplate="%{theta}: %{r:.2f}<br>its mean error varies by %{customdata:.3g}",
            **style,
        )
    polar = {
        "radialaxis": {
            "range": [0, 1.04],
            "tickvals": [0, 0.5, 1],
            "showline": False,
            "angle": 54,
            "tickangle": 54,
        },
        "angularaxis": {"rotation": 90, "direction": "clockwise"},
    }
    figure.update_layout(polar=polar, margin={"l": 80, "r": 80, "b": 40})
    return _with_legend_on_top(figure, 540)


def progress_figure(progress: pd.DataFrame) -> go.Figure:
    """Convergence with quartiles, beside the ECDF over targets with its interval."""
    figure = _panels(["Median of the best error so far", "Share of targets reached (ECDF)"], 1)
    quartiles = ["median_error", "lower_quartile", "upper_quartile"]
    shares = ["targets_reached", "targets_reached_low", "targets_reached_high"]
    for algorithm, style in _styles(progress["algorithm"]).items():
        own = progress[progress["algorithm"] == algorithm]
        x = own["evaluations"]
        # A marker at every point would hide the lines.
        style["marker"] |= {"maxdisplayed": 7}
        panels = [(own[quartiles].clip(lower=FINEST_ERROR), ".3g"), (own[shares], ".0%")]
        for column, (table, digits) in enumerate(panels, 1):
            middle, low, high = (table[name] for name in table)
            line = go.Scatter(x=x, y=middle, mode="lines+markers", showlegend=column == 1, **style)
            line.hovertemplate = f"%{{y:{digits}}} after %{{x:,}}"
            figure.add_traces([_band(x, low, high, style), line], rows=1, cols=column)
    figure.update_xaxes(type="log", title="evaluations", dtick=1, exponentformat="SI")
    figure.update_yaxes(type="log", col=1)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02], col=2)
    return _with_legend_on_top(figure, 460)


def _grid(values: pd.DataFrame, texts: pd.DataFrame, columns: Sequence[str], **heatmap: Any) -> go.Figure:
    trace = go.Heatmap(
        z=values.to_numpy(float),
        x=columns,
        y=[plain(name) for name in values.index],
        text=texts.to_numpy().tolist(),
        texttemplate="%{text}",
        textfont={"color": "#1d2733"},
        showscale=False,
        hoverongaps=False,
        xgap=2,
        ygap=2,
        **heatmap,
    )
    axis = {"type": "category", "showgrid": False, "fixedrange": True}
    layout = {"xaxis": axis | {"side": "top"}, "yaxis": axis | {"autorange": "reversed"}}
    return themed(go.Figure(trace), height=90 + 38 * len(values), **layout)


def pairs_figure(pairs: pd.DataFrame) -> go.Figure:
    """The chance that the row's run beats the column's. Only significant differences have a colour."""
    mirrored = pairs.assign(
        first=pairs["second"], second=pairs["first"], superiority=1 - pairs["superiority"]
    )
    both = pd.concat([pairs, mirrored])
    both["shade"] = both["superiority"].where(both["significant"], 0.5)
    both["text"] = both["superiority"].map("{:.0%}".format) + np.where(both["significant"], " *", "")
    order = both.groupby("first")["superiority"].mean().sort_values(ascending=False).index

    def square(column: str) -> pd.DataFrame:
        return both.pivot(index="first", columns="second", values=column).loc[order, order]

    return _grid(
        square("shade"),
        square("text").fillna(""),
        [plain(name) for name in order],
        customdata=square("adjusted_p_value").to_numpy(float),
        colorscale=[(0, "#ee9f66"), (0.5, "#eef0f3"), (1, "#66b0dd")],
        zmin=0,
        zmax=1,
        hovertemplate="%{y} beats %{x}: %{text}<br>adjusted p = %{customdata:.2g}<extra></extra>",
    )


def outcomes_figure(shares: pd.DataFrame) -> go.Figure:
    """How each optimiser's runs ended."""
    names = [plain(name) for name in shares["algorithm"]]
    bars = [
        go.Bar(
            x=shares[outcome],
            y=names,
            name=title,
            orientation="h",
            marker_color=_OUTCOME_COLOURS[outcome],
            text=[f"{share:.0%}" if share >= 0.05 else "" for share in shares[outcome]],
            insidetextanchor="middle",
            hovertemplate=f"%{{y}}: %{{x:.1%}}<extra>{title}</extra>",
        )
        for outcome, title in OUTCOMES.items()
    ]
    return themed(
        go.Figure(bars),
        height=110 + 32 * len(names),
        barmode="stack",
        legend={"traceorder": "normal"},
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        yaxis={"autorange": "reversed", "type": "category"},
    )


def endings_figure(endings: pd.DataFrame, runs: pd.DataFrame) -> go.Figure:
    """Which of a landscape's basins hold which optimisers' runs."""
    headings = {
        each.optimum: f"<b>{each.optimum.replace('-', ' ')}</b><br>error {each.optimum_error:.2g}"
        f"<br>{each.basin_size:.0%} of the box"
        for each in runs.drop_duplicates("optimum").itertuples()
    }
    return _grid(
        endings,
        endings.astype(str).replace("0", ""),
        [headings.get(column, "<b>plateau</b><br>error near 1") for column in endings],
        colorscale=[(0, "#eef0f3"), (1, "#e69f00")],
        zmin=0,
        zmax=int(endings.sum(axis=1).max()),
        hovertemplate="%{y}: %{z} runs<br>%{x}<extra></extra>",
    )
