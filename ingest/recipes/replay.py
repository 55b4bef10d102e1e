"""A stored run of a Gaussian study, run again to show every point that it evaluated."""

from collections.abc import Callable
from typing import Any

from ingest.recipes.study_options import read_optimisers
from ingest.store import Store
from ingest.store.study_views import stored_run
from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.network import KIND
from search.continuous.optimisers.catalogue import TITLES, BuiltIn
from search.continuous.runs import Contest, Optimiser, Trajectory
from search.errors import LonscapeError, require


def replay_run(store: Store, landscape: str, algorithm: str | Callable[..., Any], seed: int) -> Trajectory:
    """The store holds no code, so a user's own optimiser is given again, as FILE.py:NAME or a function."""
    optimisers = read_optimisers([algorithm], "paper", {})
    require(len(optimisers) == 1, f"{algorithm!r} names several optimisers. Replay one at a time.")
    optimiser: Optimiser = optimisers[0]
    stored = stored_run(store, landscape, optimiser.name, seed)
    if not stored or stored["landscape"]["kind"] != KIND:
        raise LonscapeError(
            f"No run of {optimiser.name} with seed {seed} is stored on {landscape!r}. Name a landscape of a "
            "Gaussian study, one of its optimisers, and a seed below its number of runs."
        )
    if optimiser.name in TITLES:
        optimiser = BuiltIn.of(optimiser.name, stored["study"])
    settings = stored["landscape"]
    gaussians = generate(Characteristics.of(settings), settings["seed"])
    trajectory = Contest(gaussians, settings["seed"], settings["evaluations"]).replay(optimiser, seed)
    # Another processor's linear algebra may round the landscape differently in the last place.
    require(
        abs(trajectory.error - stored["run"]["error"]) < 1e-12,
        f"The replay of {optimiser.name} ends at {trajectory.error:.6g}, but the stored run at "
        f"{stored['run']['error']:.6g}. Its code has changed, or it uses random numbers besides `rng`. "
        "Delete the study and run it again.",
    )
    return trajectory
