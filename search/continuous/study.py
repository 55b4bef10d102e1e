"""One landscape of the optimiser study: its network, and every optimiser's runs on it."""

from collections.abc import Sequence

from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.network import Sampling, gaussian_network
from search.continuous.runs import Contest, Optimiser
from search.network.model import Landscape
from search.work import SERIAL, Workers


def study_landscape(
    characteristics: Characteristics,
    seed: int,
    workers: Workers = SERIAL,
    *,
    optimisers: Sequence[Optimiser],
    runs: int,
    evaluations: int,
    sampling: Sampling,
) -> Landscape:
    gaussians = generate(characteristics, seed)
    results = Contest(gaussians, seed, evaluations).runs(optimisers, runs, workers)
    landscape = gaussian_network(gaussians, sampling, workers, results)
    # These let the command print results with no store, and for a study that is stored already.
    names = [optimiser.name for optimiser in optimisers]
    means = results.groupby("algorithm")[["error", "success"]].mean().loc[names]
    landscape.properties |= {
        "algorithms": names,
        "mean_errors": means["error"].tolist(),
        "success_rates": means["success"].tolist(),
    }
    return landscape
