"""Where each optimum is drawn: every component by forces, and the components side by side."""

import numpy as np

from search.network.edges import Edges
from search.network.forces import force_layout

_SEED = 0
_ASPECT = 1.5
_MARGIN = 1.3  # between components, where the nodes of one are about 1 apart
_SMALLEST = {1: np.zeros((1, 2)), 2: np.array([[-0.5, 0.0], [0.5, 0.0]])}


def layout(edges: Edges, component: np.ndarray) -> np.ndarray:
    """Positions of shape (nodes, 2) within ±1.5 by ±1, given undirected edges and components by size."""
    random = np.random.default_rng(_SEED)
    size = np.bincount(component)
    order = np.argsort(component, kind="stable")
    first_node = np.cumsum(size) - size
    number_within = np.empty_like(order)
    number_within[order] = np.arange(len(order)) - np.repeat(first_node, size)
    if len(size) > 1:
        edges = edges.where(np.argsort(component[edges.source], kind="stable"))
    first_edge = np.searchsorted(component[edges.source], np.arange(len(size) + 1))
    edges = edges.renumbered(number_within)

    drawings = [
        _SMALLEST[nodes] if nodes in _SMALLEST else _draw(nodes, edges.where(slice(start, end)), random)
        for nodes, start, end in zip(size.tolist(), first_edge[:-1], first_edge[1:], strict=True)
    ]
    drawn = np.concatenate(drawings)
    low, high = np.minimum.reduceat(drawn, first_node), np.maximum.reduceat(drawn, first_node)
    position = np.empty_like(drawn)
    position[order] = drawn + np.repeat(_pack(high - low + _MARGIN) - (low + high) / 2, size, axis=0)
    position -= (position.min(axis=0) + position.max(axis=0)) / 2
    return np.round(position / (np.abs(position / [_ASPECT, 1]).max() or 1), 5)


def single_file(x: np.ndarray, component: np.ndarray) -> np.ndarray:
    """Evenly spaced places within ±1.5, for a view whose other axis is fitness. No two nodes coincide."""
    place = np.empty(len(x))
    place[np.lexsort((x, component))] = np.arange(len(x)) - (len(x) - 1) / 2
    return place * 2 * _ASPECT / len(x)


def _draw(nodes: int, edges: Edges, random: np.random.Generator) -> np.ndarray:
    """A component's drawing, with an area in proportion to its nodes."""
    position = force_layout(nodes, edges, random)
    return position * (0.45 * np.sqrt(nodes) / np.sqrt(np.square(position).sum(axis=1).mean()))


def _pack(boxes: np.ndarray) -> np.ndarray:
    """The centres of boxes of given widths and heights, in the arrangement that best fills a page."""
    even_width = np.sqrt(_ASPECT * boxes.prod(axis=1).sum())
    attempts = [_shelves(boxes, even_width * stretch) for stretch in (0.9, 1.0, 1.1, 1.25, 1.5, 2.0)]
    return min(attempts, key=lambda centres: ((np.abs(centres) + boxes / 2) / [_ASPECT, 1]).max())


def _shelves(boxes: np.ndarray, page_width: float) -> np.ndarray:
    """Fill shelves from the top, tallest box first. Boxes far lower than their shelf stack in columns."""
    centres = np.empty_like(boxes)
    order = np.argsort(-boxes[:, 1], kind="stable")
    shelf_top = left = filled = 0.0
    column_width, shelf_height = boxes[order[0]]
    for box, (width, height) in zip(order.tolist(), boxes[order].tolist(), strict=True):
        if filled + height > shelf_height * (1 + 1e-9) or width > column_width * 1.25:
            left, filled, column_width = left + column_width, 0.0, width
            if left + width > page_width:
                shelf_top, shelf_height, left = shelf_top + shelf_height, height, 0.0
        column_width = max(column_width, width)
        centres[box] = left + width / 2, -(shelf_top + filled + height / 2)
        filled += height
    return centres
