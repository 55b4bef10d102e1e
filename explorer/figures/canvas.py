"""Where a network's optima stand in each view, and how large they are."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from explorer.figures.scale import fitness_scale

View = Literal["force", "height", "3d"]

# Above this many optima, WebGL draws sooner than SVG does.
_MOST_SVG_NODES = 1500


class Canvas:
    """Makes traces of the right type from row numbers of `optima` (fitness, hit, basin_size, x, y)."""

    def __init__(self, optima: pd.DataFrame, view: View) -> None:
        self.scale = fitness_scale(optima["fitness"].to_numpy(float), optima["hit"].to_numpy(bool))
        x, y, levels = optima["x"].to_numpy(float), optima["y"].to_numpy(float), self.scale.levels
        across = optima["x_1d"].to_numpy(float) if "x_1d" in optima else x
        self.places = np.column_stack(
            {"force": [x, y], "height": [across, levels], "3d": [x, y, levels]}[view]
        )
        self.sizes = _sizes(optima["basin_size"].to_numpy(float)) * (0.8 if view == "3d" else 1)
        self.crowded = len(optima) > _MOST_SVG_NODES
        self.type = "scatter3d" if view == "3d" else "scattergl" if self.crowded else "scatter"

    def trace(self, points: np.ndarray, **style: Any) -> dict[str, Any]:
        return {"type": self.type, **dict(zip("xyz", points.T, strict=False)), **style}

    def segments(self, starts: np.ndarray, ends: np.ndarray, **style: Any) -> dict[str, Any]:
        points = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, starts.shape[1])
        return self.trace(points, hoverinfo="skip", showlegend=False, **style)

    def ends(self, edges: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return self.places[edges["source"].to_numpy(int)], self.places[edges["target"].to_numpy(int)]

    def lines(self, edges: pd.DataFrame, colour: str, width: float, opacity: float = 1) -> dict[str, Any]:
        line = {"color": colour, "width": width * (2 if self.type == "scatter3d" else 1)}
        return self.segments(*self.ends(edges), mode="lines", line=line, opacity=opacity)

    def markers(
        self, rows: np.ndarray, name: str, marker: dict[str, Any], hover: np.ndarray
    ) -> dict[str, Any]:
        return self.trace(
            self.places[rows],
            mode="markers",
            name=name,
            marker=marker,
            customdata=rows.astype(np.int32),
            hovertext=hover[rows],
            hoverinfo="text",
            showlegend=True,
        )


def _sizes(basins: np.ndarray) -> np.ndarray:
    """Diameters in pixels: area grows with the basin, and all shrink as the picture fills."""
    smallest = float(np.clip(110 / np.sqrt(len(basins) + 1), 2, 13 if len(basins) > 12 else 20))
    roots = np.sqrt(np.nan_to_num(basins, nan=1.0).clip(min=0))
    if not np.ptp(roots):
        return np.full(len(basins), 1.3 * smallest)
    largest = min(34, 4 * smallest, smallest * roots.max() / max(roots.min(), 1e-9))
    return np.interp(roots, [roots.min(), roots.max()], [smallest, largest]).round(1)
