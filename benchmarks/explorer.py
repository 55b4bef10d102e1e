"""How long a user waits for the explorer, from a click in real Chromium to the picture on the screen.

    uv run python benchmarks/explorer.py

It fills a private database of its own with the paper's suite and one very large network.
"""

import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from rich.console import Console
from rich.table import Table

from ingest.pipeline import carry_out
from ingest.plan import Plan, Recipe
from ingest.recipes.symbolic import plan_equations
from ingest.server.private import PrivateServer
from ingest.store import open_store
from search.network.model import Landscape

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.fixtures.browser import Tab, running_chromium, running_explorer

OPTIMA, EDGES = 20_000, 500_000
LARGE = "large"
# A user looks at the first page before clicking, and the app prepares the others meanwhile.
LOOKING_SECONDS = 3
CLICKED = ["I.27.6/linear", "II.34.29b/none", "I.13.4/linear", "I.8.14/none"]
# What each page has drawn once it is ready
PAGES = {
    "Library": '[data-testid="stDataFrame"] canvas',
    "Compare": ".st-key-chart-side-1 .chart[data-drawn]",
    "Query": '.st-key-cypher >> xpath=/ancestor::body >> [data-testid="stDataFrame"] canvas',
    "Add": ".st-key-catalogue-submit button",
    "Landscape": ".st-key-chart-network .chart[data-drawn]",
}
_IS_RINGED = """({ x, y }) => document.querySelector(".st-key-chart-network .chart")._fullLayout.shapes
  .some((shape) => shape.name === "Selected" && shape.xanchor === x && shape.yanchor === y)"""


def large_network() -> Landscape:
    """Optima on a rugged plane, each joined to some that lie near it."""
    random = np.random.default_rng(0)
    side = int(OPTIMA**0.5)
    source = random.integers(OPTIMA, size=2 * EDGES)
    target = (source + random.normal(0, 4, (2 * EDGES, 2)).round().astype(int) @ [1, side]) % OPTIMA
    pairs = pd.DataFrame({"source": source, "target": target}).query("source != target").drop_duplicates()
    y, x = np.divmod(np.arange(OPTIMA), side)
    keys = [f"{number:015b}" for number in range(OPTIMA)]
    optima = pd.DataFrame(
        {
            "key": keys,
            "label": keys,
            "fitness": np.sin(x / 9) * np.cos(y / 13) + random.normal(0, 0.2, OPTIMA),
            "basin_size": random.geometric(0.05, OPTIMA),
        }
    )
    edges = pairs.head(EDGES).reset_index(drop=True).assign(weight=random.exponential(size=EDGES))
    return Landscape("network", True, optima=optima, transitions=edges)


def timed(tab: Tab, act: Callable[[], object], wait: Callable[[], object]) -> float:
    started = time.perf_counter()
    act()
    wait()
    tab.settle()
    return time.perf_counter() - started


def change_page(tab: Tab, page: str) -> float:
    return timed(tab, tab.control(page).click, tab.page.locator(PAGES[page]).first.wait_for)


def change_landscape(tab: Tab, name: str) -> float:
    box = tab.page.get_by_role("combobox", name="Landscape")
    box.click()
    box.fill(name)
    option = tab.page.get_by_role("option", name=name, exact=True)
    option.wait_for()
    return timed(tab, option.click, tab.page.locator(f'.chart[data-drawn="{name} force"]').wait_for)


def click_node(tab: Tab, row: int) -> float:
    tab.point_at_marker("network", row)
    # In a crowd, the nearest marker may be another.
    pointed = tab.chart("network").evaluate("({ _hoverdata: [{ x, y }] }) => ({ x, y })")

    def click() -> None:
        tab.page.mouse.down()
        tab.page.mouse.up()

    return timed(tab, click, lambda: tab.page.wait_for_function(_IS_RINGED, arg=pointed))


def measure(tab: Tab) -> dict[tuple[str, int | None], list[float]]:
    """The seconds that each action took, by its description and its target."""
    seconds = defaultdict(list)
    first = tab.page.locator(PAGES["Landscape"]).wait_for
    seconds["Open a newly started app", None].append(timed(tab, tab.open, first))
    time.sleep(LOOKING_SECONDS)
    for _ in range(3):
        for page in PAGES:
            seconds[f"Go to {page}", 1].append(change_page(tab, page))
    for name in reversed(CLICKED):
        seconds["Choose a landscape of the suite", 1].append(change_landscape(tab, name))
        seconds["Click one of its optima", 1] += [click_node(tab, row) for row in range(3)]
    seconds[f"Draw {OPTIMA:,} optima, {EDGES:,} edges", 3].append(change_landscape(tab, LARGE))
    seconds["Click one of those optima", None] += [click_node(tab, row) for row in (10, 7000, 15000)]
    return seconds


def main() -> None:
    for variable in [name for name in os.environ if name.startswith("LONSCAPE_NEO4J_")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory(prefix="lonscape-benchmark-") as home:
        os.environ["LONSCAPE_HOME"] = home
        try:
            with open_store() as store:
                carry_out(plan_equations("paper"), store)
                carry_out(Plan([Recipe(LARGE, {}, lambda _: large_network())]), store)
            with running_explorer() as address, running_chromium() as browser:
                seconds = measure(Tab(browser, address))
        finally:
            PrivateServer().stop()
    table = Table("Seconds until it is on the screen", "Times", "First", "Median", "Slowest", "Target")
    for (action, target), times in seconds.items():
        figures = [f"{value:.2f}" for value in (times[0], statistics.median(times), max(times))]
        table.add_row(action, str(len(times)), *figures, str(target or ""))
    table.caption = f"The first click comes {LOOKING_SECONDS} s after the first page. WebGL runs in software."
    Console(width=100).print(table)


if __name__ == "__main__":
    main()
