"""What the Python interface returns."""

import copy
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from ingest.cli.library import opened_store
from ingest.exports.landscape import export_files
from ingest.exports.tables import edge_table, move_table, node_table, solution_table
from ingest.plan import Plan
from lonscape.messages import reworded_errors, with_keywords
from search.errors import require
from search.network import model

if TYPE_CHECKING:
    import igraph

_FIRST_COLUMNS = ("kind", "nodes", "edges", "hits", "best_fitness")


def summary_table(summaries: Sequence[model.Properties]) -> pd.DataFrame:
    """A row for each landscape or study, by name."""
    table = pd.DataFrame(list(summaries) or {"name": pd.Series(dtype="str")}).set_index("name")
    first = [name for name in _FIRST_COLUMNS if name in table]
    return table[[*first, *sorted(set(table.columns) - set(first))]]


class Landscape:
    """A measured landscape. Its tables are copies, so changing one changes nothing that is saved."""

    def __init__(self, properties: model.Properties, content: model.Landscape | None = None) -> None:
        self._properties, self._content = properties, content

    def __repr__(self) -> str:
        shown = [*_FIRST_COLUMNS, "best_expression"]
        facts = [f"{key}={self._properties[key]!r}" for key in shown if self._properties.get(key) is not None]
        notes = map(with_keywords, self._properties.get("notes") or ())
        return "\n".join([f"<Landscape {self.name!r}: {', '.join(facts)}>", *notes])

    @property
    def name(self) -> str:
        return self._properties["name"]

    @property
    def metrics(self) -> dict[str, Any]:
        """Every property of the landscape's node: its metrics, results and settings."""
        return copy.deepcopy(self._properties)

    @property
    @reworded_errors()
    def model(self) -> model.Landscape:
        """The tables as the search made them. Those of a stored landscape are read when first needed."""
        if self._content is None:
            with opened_store() as store:
                loaded = store.load_landscape(self.name)
            require(
                loaded.properties.get("fingerprint") == self._properties.get("fingerprint"),
                f"{self.name!r} has been replaced in the store. Load it again.",
            )
            self._content = loaded
        return self._content

    @property
    def optima(self) -> pd.DataFrame:
        """A row for each optimum, by the number that edges know it by."""
        return node_table(self.model).set_index("id")

    @property
    def edges(self) -> pd.DataFrame:
        """`source`, `target`, `weight` and `kind`, which is transition or escape. Self-loops are included."""
        return edge_table(self.model)

    @property
    def solutions(self) -> pd.DataFrame:
        """The solutions that are not optima, numbered on from them, each with its `basin`."""
        return solution_table(self.model).set_index("id")

    @property
    def moves(self) -> pd.DataFrame:
        """`source`, `target`, `move` and `kind`, which is step or neighbour."""
        return move_table(self.model)

    @property
    def dataset(self) -> pd.DataFrame | None:
        """The rows that were fitted, in SI units, with the target last."""
        return None if self.model.dataset is None else self.model.dataset.copy()

    @property
    def runs(self) -> pd.DataFrame | None:
        """The runs that a study made on this landscape. `ended_in` is the number of an optimum."""
        return None if self.model.runs is None else self.model.runs.copy()

    @reworded_errors()
    def graph(self, edges: str | None = None) -> "igraph.Graph":
        """The directed network, with every column of the optima and the edges as an attribute.

        `edges` is "transition", "escape" or "both". It defaults to the kind that the structure's metrics use.
        """
        from search.network.edges import as_graph

        nodes = self.optima
        links = edge_table(self.model, edges or self._properties.get("structure_edges", "both"))
        graph = as_graph(len(nodes), links[["source", "target"]].to_numpy(), directed=True)
        graph["name"] = self.name
        for name, column in nodes.assign(name=nodes["key"]).items():
            graph.vs[name] = column.tolist()
        for name, column in links.drop(columns=["source", "target"]).items():
            graph.es[name] = column.tolist()
        return graph

    @reworded_errors()
    def save(self, name: str | None = None, *, replace: bool = False) -> "Landscape":
        """Store it, and return it under that name. Saving an equal landscape again changes nothing."""
        from ingest.pipeline import check_name

        name = self.name if name is None else name
        check_name(name)
        content = dataclasses.replace(self.model, properties=self.model.properties | {"name": name})
        with opened_store() as store:
            store.save_landscape(content, replace=replace)
        return Landscape(content.properties, content)

    @reworded_errors()
    def export(self, file: str | Path, *, edges: str = "both", replace: bool = False) -> list[Path]:
        """Write the format that the file's ending names, as `lonscape export` does. Return the files."""
        return export_files(self.model, Path(file).expanduser(), edges=edges, replace=replace)


class Collection:
    """The landscapes of a study, or of one call that made several. Index it by place or by name."""

    def __init__(self, landscapes: Sequence[Landscape], plan: Plan) -> None:
        self._landscapes, self._plan = list(landscapes), plan

    def __repr__(self) -> str:
        table = self.metrics.filter(_FIRST_COLUMNS)
        return f"<Collection{f' {self.name!r}' if self.name else ''} of {len(self)} landscapes>\n{table}"

    def __len__(self) -> int:
        return len(self._landscapes)

    def __iter__(self) -> Iterator[Landscape]:
        return iter(self._landscapes)

    def __getitem__(self, which: int | str | slice) -> Any:
        return (
            {each.name: each for each in self}[which] if isinstance(which, str) else self._landscapes[which]
        )

    @property
    def name(self) -> str | None:
        """Of the study, if this is one."""
        return self._plan.study.name if self._plan.study else None

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each landscape."""
        return summary_table([each.metrics for each in self])

    @property
    @reworded_errors()
    def runs(self) -> pd.DataFrame:
        """A row for each run of the study, with its `landscape`. `ended_in` is the key of an optimum."""
        require(self.name, "Only a study has runs. Make one with `lonscape.study` or `lonscape.gp`.")
        if any(each._content is None for each in self):
            with opened_store() as store:
                return store.load_runs(str(self.name))
        return pd.concat(
            [_named_runs(each) for each in sorted(self, key=lambda each: each.name)], ignore_index=True
        )

    @reworded_errors()
    def save(self, *, replace: bool = False) -> Self:
        """Store every landscape, and the study that owns them."""
        from ingest.pipeline import carry_out

        if not self._plan.study:
            for landscape in self:
                landscape.save(replace=replace)
        else:
            require(
                self._plan.recipes, f"{self.name!r} was loaded from the store, so there is nothing to save."
            )
            made = {each.name: each for each in self}
            recipes = [
                dataclasses.replace(recipe, compute=lambda _, name=recipe.name: made[name].model)  # type: ignore[misc]
                if recipe.name in made
                else recipe
                for recipe in self._plan.recipes
            ]
            with opened_store() as store:
                outcome = carry_out(Plan(recipes, self._plan.study), store, replace=replace)
            require(not outcome.failed, "\n".join(outcome.failed.values()))
        return self


def _named_runs(landscape: Landscape) -> pd.DataFrame:
    runs = pd.DataFrame(landscape.runs)
    runs.insert(0, "landscape", landscape.name)
    ends = runs.reindex(columns=["ended_in"])["ended_in"]
    return runs.assign(ended_in=ends.map(landscape.model.optima["key"]).astype("str"))
