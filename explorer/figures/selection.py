"""What marks the selected optimum on a network: a ring, its edges, and its way to a best optimum."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.figures.canvas import Canvas
from explorer.figures.theme import HIT, SELECTION


def selection_overlay(
    canvas: Canvas, edges: pd.DataFrame, selected: int, route: Sequence[int] = ()
) -> dict[str, list[dict[str, Any]]]:
    """Plotly `shapes`, which change without the network being drawn again, or in 3-D `traces`."""
    touching = edges[(edges["source"] == selected) != (edges["target"] == selected)]
    legs = pd.DataFrame({"source": route[:-1], "target": route[1:]})
    opacity = float(np.clip(4 / np.sqrt(len(touching) + 1), 0.2, 0.6))
    styles = {"Its edges": (touching, SELECTION, 1.2, opacity), "Shortest way": (legs, HIT, 3, 1)}
    lines = {name: style for name, style in styles.items() if len(style[0])}
    diameter, outline = 1.3 * canvas.sizes[selected] + 12, {"color": SELECTION, "width": 2.5}
    if canvas.type == "scatter3d":
        marker = {"symbol": "circle-open", "size": diameter, "color": SELECTION, "line": outline}
        ring = canvas.trace(canvas.places[[selected]], marker=marker, hoverinfo="skip", showlegend=False)
        traces = [canvas.lines(*style) | {"name": name} for name, style in lines.items()]
        return {"traces": [*traces, ring | {"name": "Selected", "mode": "markers"}]}
    ring = {"name": "Selected", "type": "circle", "line": outline}
    for axis, place in zip("xy", canvas.places[selected], strict=True):
        ring |= {f"{axis}sizemode": "pixel", f"{axis}anchor": place}
        ring |= {f"{axis}0": -diameter / 2, f"{axis}1": diameter / 2}
    shapes = [*(_path(canvas, *style) | {"name": name} for name, style in lines.items()), ring]
    # Among thousands of markers, only a white border makes the ring and the way stand out.
    border = {"name": "Border", "line": {"color": "white", "width": 6}}
    borders = [shape | border for shape in shapes if canvas.crowded and shape["name"] != "Its edges"]
    return {"shapes": borders + shapes}


def _path(canvas: Canvas, edges: pd.DataFrame, colour: str, width: float, opacity: float) -> dict[str, Any]:
    return {
        "type": "path",
        "path": "".join("M{},{}L{},{}".format(*ends) for ends in np.hstack(canvas.ends(edges)).tolist()),
        "line": {"color": colour, "width": width},
        "opacity": opacity,
    }
