"""How the model's tables map to the graph, and how a landscape is shown and hidden.

A landscape's nodes are written with no labels. One transaction then gives them the schema's labels, and
another takes those off before a delete, so that no query on a label ever meets part of a landscape.
Beside each landscape's node is a record, `(:LonscapeRecord)-[:DESCRIBES]->()`, which marks it as ours and
holds its tables' columns and types.
"""

from ingest.store.connection import Run

# The model's table of edges, and its type of relationship
EDGE_TYPES = {"steps": "STEP", "neighbours": "NEIGHBOUR", "transitions": "TRANSITION", "escapes": "ESCAPE"}

# From a `landscape`. A node without its number is the user's own, however it is linked to ours.
SOLUTIONS = "(landscape)-[:HAS_OPTIMUM]->(optimum)<-[:IN_BASIN]-(node WHERE node.solution_number IS NOT NULL)"
OPTIMA = "(landscape)-[:HAS_OPTIMUM]->(node WHERE node.solution_number IS NOT NULL)"
RUNS = "(landscape)<-[:ON]-(node WHERE node.run_number IS NOT NULL)"

EACH_LANDSCAPE = "UNWIND $landscapes AS id MATCH (landscape) WHERE elementId(landscape) = id"
THE_LANDSCAPE = "MATCH (landscape) WHERE elementId(landscape) = $landscape"


def _relabel(verb: str) -> str:
    return f"""{EACH_LANDSCAPE}
        CALL (landscape) {{ MATCH {SOLUTIONS} {verb} node:Solution }}
        CALL (landscape) {{ MATCH {OPTIMA} {verb} node:Optimum }}
        CALL (landscape) {{ MATCH {RUNS} {verb} node:Run }}
        {verb} landscape:Landscape"""


def show(run: Run, landscapes: list[str]) -> None:
    run(_relabel("SET"), landscapes=landscapes)


def hide(run: Run, landscapes: list[str]) -> None:
    run(_relabel("REMOVE"), landscapes=landscapes)
