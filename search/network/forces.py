"""A force-directed drawing of one connected graph, in units of about an edge's length.

igraph's force layouts draw from the random source of the whole process, so they do not repeat under threads.
"""

import numpy as np

from search.compiled import kernel
from search.network.edges import Edges

_PIVOTS = 24
_MOST_SPRINGS = 300_000
_EXACT_UP_TO = 256  # nodes; beyond that, distant groups repel as one


def force_layout(nodes: int, edges: Edges, random: np.random.Generator) -> np.ndarray:
    """Positions of shape (nodes, 2), centred and widest from left to right."""
    springs = _springs(nodes, edges, random)
    position = _first_sketch(nodes, springs, random).astype(np.float32)
    x, y = position[:, 0].copy(), position[:, 1].copy()
    # A pull to the centre keeps stragglers near a dense core, but would blur the branches of a tree.
    gravity = 0.05 + 1.2 * (1 - (nodes - 1) / edges.size) ** 2
    pulls = springs.source, springs.target, springs.weight.astype(np.float32), gravity
    iterations = int(np.clip(3e6 / nodes, 30, 300))
    step = np.geomspace(0.15 * np.sqrt(nodes), 0.01, iterations)
    if nodes <= _EXACT_UP_TO:
        _relax(x, y, np.arange(nodes), nodes, *pulls, step)
    else:
        side = round(nodes**0.25)
        tile = -(-nodes // side**2)
        for iteration in range(iterations):
            order = _in_tiles(x, y, side * tile, random.uniform(0, np.pi))
            _relax(x, y, order, tile, *pulls, step[iteration:][:1])
    position = np.column_stack([x, y]).astype(np.float64)
    position -= position.mean(axis=0)
    (xx, xy), (_, yy) = position.T @ position
    return position @ _rotation(0.5 * np.arctan2(2 * xy, xx - yy))


def _rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _springs(nodes: int, edges: Edges, random: np.random.Generator) -> Edges:
    """Weigh each edge by what it means to its ends, so that dense and sparse graphs spread out alike."""
    weight = np.sqrt(edges.weight / edges.weight.max()) + 1e-6 if edges.weight.any() else np.ones(edges.size)
    strength = np.bincount(edges.source, weight, nodes) + np.bincount(edges.target, weight, nodes)
    share = weight / strength[edges.source] + weight / strength[edges.target]
    springs = Edges(edges.source, edges.target, share)
    if edges.size <= _MOST_SPRINGS:
        return springs
    # A sample in proportion to the shares pulls as the whole does, on average.
    chance = np.minimum(share * max(_MOST_SPRINGS, 4 * nodes) / nodes, 1)
    return springs._replace(weight=share / chance).where(random.random(edges.size) < chance)


def _first_sketch(nodes: int, edges: Edges, random: np.random.Generator) -> np.ndarray:
    """Pivot MDS (Brandes and Pich, 2006), which unfolds the chains that forces alone leave tangled."""
    pivots = random.permutation(nodes)[:_PIVOTS].tolist()
    distance = np.array(edges.graph(nodes).distances(pivots), dtype=np.float64)
    reachable = np.isfinite(distance)
    squared = np.square(np.where(reachable, distance, distance[reachable].max()))
    squared -= squared.mean(axis=0)
    squared -= squared.mean(axis=1, keepdims=True)
    position = squared.T @ np.linalg.eigh(squared @ squared.T)[1][:, -2:]
    position *= 0.5 * np.sqrt(nodes) / position.std()
    # Nodes with the same neighbours would otherwise coincide.
    return position[:, ::-1] + random.normal(scale=0.3, size=(nodes, 2))


def _in_tiles(x: np.ndarray, y: np.ndarray, strip: int, angle: float) -> np.ndarray:
    """An order in which consecutive nodes lie together. A new angle each time leaves no trace of the grid."""
    across, along = (np.column_stack([x, y]) @ _rotation(angle)).T
    order = np.argsort(across)
    for start in range(0, len(order), strip):
        members = order[start : start + strip]
        members[:] = members[np.argsort(along[members])]
    return order


@kernel(fastmath={"reassoc", "nsz"})
def _repulsion(
    x: float, y: float, other_x: np.ndarray, other_y: np.ndarray, mass: np.ndarray, softness: np.ndarray
) -> tuple[np.float32, np.float32]:
    push_x = push_y = np.float32(0)
    for other in range(len(other_x)):
        dx, dy = x - other_x[other], y - other_y[other]
        push = mass[other] / (dx * dx + dy * dy + softness[other])
        push_x += dx * push
        push_y += dy * push
    return push_x, push_y


@kernel
def _relax(
    x: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    tile: int,
    source: np.ndarray,
    target: np.ndarray,
    stiffness: np.ndarray,
    gravity: float,
    steps: np.ndarray,
) -> None:
    """Fruchterman and Reingold's iteration. A node is repelled by its own tile's nodes and by other tiles."""
    nodes = len(x)
    tiles = -(-nodes // tile)
    # The tiles as bodies, and after them the nodes of one tile
    bodies = np.zeros((4, tiles + tile), np.float32)
    body_x, body_y, mass, softness = bodies[0], bodies[1], bodies[2], bodies[3]
    force = np.zeros((2, nodes), np.float32)
    for step in steps:
        for body in range(tiles):
            members = order[body * tile : (body + 1) * tile]
            sum_x = sum_y = squares = 0.0
            for node in members:
                sum_x, sum_y = sum_x + x[node], sum_y + y[node]
            body_x[body], body_y[body], mass[body] = sum_x / len(members), sum_y / len(members), len(members)
            for node in members:
                squares += (x[node] - body_x[body]) ** 2 + (y[node] - body_y[body]) ** 2
            softness[body] = 0.2 * squares / len(members) + 1e-4
        for body in range(tiles):
            members = order[body * tile : (body + 1) * tile]
            for place in range(len(members)):
                body_x[tiles + place], body_y[tiles + place] = x[members[place]], y[members[place]]
                mass[tiles + place], softness[tiles + place] = 1, 1e-4
            mass[body] = 0
            end = tiles + len(members)
            for node in members:
                force[0, node], force[1, node] = _repulsion(
                    x[node], y[node], body_x[:end], body_y, mass, softness
                )
            mass[body] = len(members)
        for edge in range(len(source)):
            one, other = source[edge], target[edge]
            dx, dy = x[other] - x[one], y[other] - y[one]
            pull = stiffness[edge] * np.sqrt(dx * dx + dy * dy)
            force[0, one] += dx * pull
            force[1, one] += dy * pull
            force[0, other] -= dx * pull
            force[1, other] -= dy * pull
        for node in range(nodes):
            force[0, node] -= 0.7 * gravity * x[node]  # weaker sideways, as screens are wide
            force[1, node] -= gravity * y[node]
            scale = step / max(np.sqrt(force[0, node] ** 2 + force[1, node] ** 2), 1.0)
            x[node] += force[0, node] * scale
            y[node] += force[1, node] * scale
