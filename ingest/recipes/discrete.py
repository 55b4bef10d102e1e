"""Plans for fitness tables and NK landscapes."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from ingest.plan import Plan, Recipe, default_name, digest
from ingest.readers.files import Source, name_of
from ingest.readers.fitness_table import FitnessTable, read_fitness_table
from ingest.recipes.symbolic_options import parse_seeds
from search.discrete.landscape import Settings, enumerate_landscape
from search.discrete.nk import INTERACTIONS, MAX_N, nk_fitness
from search.discrete.space import bit_strings
from search.errors import require
from search.network.model import Landscape
from search.work import Workers

_DEFAULTS = Settings()


def plan_table(
    source: Source,
    *,
    maximise: bool,
    fitness: str | None = None,
    genotype: Sequence[str] = (),
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    average_repeats: bool = False,
    escape_moves: int = _DEFAULTS.escape_moves,
    exact_moves: bool = _DEFAULTS.exact_moves,
    with_transitions: bool = _DEFAULTS.with_transitions,
    max_stored: int = _DEFAULTS.max_stored,
    name: str | None = None,
) -> Plan:
    """The exact network of a table of genotypes and their fitness. `source` is a path or (name, bytes)."""
    settings = Settings(escape_moves, exact_moves, with_transitions, max_stored)
    genotype, ignore = ([*map(str, np.atleast_1d(each))] for each in (genotype, ignore))
    fitness = None if fitness is None else str(fitness)
    table = read_fitness_table(
        source,
        fitness=fitness,
        genotype=genotype,
        ignore=ignore,
        sheet=sheet,
        average_repeats=average_repeats,
    )
    chosen = {"sheet": sheet, "fitness": fitness, "genotype": genotype or None, "ignore": ignore or None}
    problem = Path(name_of(source)).stem
    if name is None:
        stem = problem + ("" if maximise else "/minimise")
        name = default_name(stem, chosen | asdict(settings), dict.fromkeys(chosen) | asdict(_DEFAULTS))
    stored = {
        "problem": problem,
        "maximise": maximise,
        "source_file": name_of(source),
        "average_repeats": average_repeats,
        "sheet": sheet,
        "fitness_column": fitness,
        "genotype_columns": chosen["genotype"],
        "ignored_columns": chosen["ignore"],
        **asdict(settings),
    }
    loci = [[locus.name, locus.symbols] for locus in table.space.loci]
    content = digest(loci, table.space.alleles, table.fitness)
    recipe = Recipe(name, stored, partial(_table_landscape, table, maximise, settings), content)
    return Plan([recipe], notes=table.notes)


def plan_nk(
    n: int,
    k: int,
    *,
    seed: int | str | Sequence[int] = 0,
    interactions: str = INTERACTIONS[0],
    escape_moves: int = _DEFAULTS.escape_moves,
    exact_moves: bool = _DEFAULTS.exact_moves,
    with_transitions: bool = _DEFAULTS.with_transitions,
    max_stored: int = _DEFAULTS.max_stored,
    name: str | None = None,
) -> Plan:
    """The exact network of an NK landscape for each seed: a number, a range, or text such as "0..29"."""
    require(1 <= n <= MAX_N, f"--n cannot be {n}. Every bit string is enumerated, so give 1 to {MAX_N} loci.")
    require(0 <= k < n, f"--k cannot be {k}. Each of {n} loci can depend on 0 to {n - 1} others.")
    require(
        interactions in INTERACTIONS,
        f"--interactions cannot be {interactions!r}. Give {' or '.join(INTERACTIONS)}.",
    )
    settings = Settings(escape_moves, exact_moves, with_transitions, max_stored)
    defaults = {"interactions": INTERACTIONS[0], **asdict(_DEFAULTS), "seed": 0}
    seeds = parse_seeds(seed)
    recipes = []
    for each in seeds:
        stored = {"n": n, "k": k, "interactions": interactions, "seed": each, **asdict(settings)}
        stored["problem"] = f"NK({n}, {k})"
        own_name = default_name(f"nk/n={n}/k={k}", stored, defaults)
        if name is not None:
            own_name = name if len(seeds) == 1 else f"{name}/seed={each}"
        recipes.append(Recipe(own_name, stored, partial(_nk_landscape, n, k, interactions, each, settings)))
    return Plan(recipes)


def _table_landscape(table: FitnessTable, maximise: bool, settings: Settings, workers: Workers) -> Landscape:
    landscape = enumerate_landscape(
        "table", table.space, table.fitness, maximise=maximise, settings=settings, workers=workers
    )
    require(
        table.space.size == 1 or landscape.properties["isolated_solutions"] < table.space.size,
        "No two genotypes differ at exactly one locus, so none has a neighbour. If a column is no locus, "
        "leave it out with --ignore. For permutations or other moves, import a search log instead.",
    )
    return landscape


def _nk_landscape(
    n: int, k: int, interactions: str, seed: int, settings: Settings, workers: Workers
) -> Landscape:
    fitness = nk_fitness(n, k, interactions=interactions, seed=seed)
    return enumerate_landscape(
        "nk", bit_strings(n), fitness, maximise=True, settings=settings, workers=workers
    )
