"""A landscape made live from sliders, and the drawing of any landscape with a run on it."""

import functools
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import streamlit as st

from explorer.figures import surface as figures
from explorer.optimisers.form import PRESET_HELP
from explorer.shell import address, text
from explorer.shell.charts import chart
from explorer.wording import count, number
from search.continuous.analysis.traps import PLATEAU_ERROR
from search.continuous.basins import basins_of
from search.continuous.characteristics import Characteristics, spoken
from search.continuous.gaussians import Gaussians, generate
from search.continuous.limits import SEEDS, Limits
from search.continuous.optimisers.catalogue import PRESETS, TITLES, built_in
from search.continuous.optimisers.trial import SUCCESS_ERROR
from search.continuous.runs import Contest, Trajectory
from search.continuous.slices import Slice, slice_through

_BUDGET = 20_000
_SLIDERS = {
    "local_optima": (0, 30, 1, "Peaks beside the global one. Some may lie hidden."),
    "ratio": (0.05, 1.0, 0.05, "The most that a local peak's height can be."),
    "dimension": (1, 10, 1, "Above two, you see a slice."),
    "boundary": (5.0, 100.0, 5.0, "The box is 0 to this on every axis."),
    "smoothness": (1.0, 100.0, 1.0, "The higher, the narrower the peaks."),
}

landscape_of = functools.lru_cache(maxsize=16)(generate)


def live_surface() -> None:
    controls, picture = st.columns([1, 4], gap="medium")
    with controls:
        usual, chosen = asdict(Characteristics()), {}
        for key, (low, high, step, note) in _SLIDERS.items():
            chosen[key] = _number(st.slider, key, Limits(low, high), usual[key], step=step, help=note)
        characteristics = Characteristics(**chosen)
        seed = _number(st.number_input, "instance", SEEDS, 0, help="The landscape's seed.")
        titles = TITLES | {"none": "none"}
        algorithm = address.choose(st.selectbox, "Optimiser", titles, key="optimiser", default="pso")
        with st.container(horizontal=True):
            preset = address.choose(st.selectbox, "Preset", list(PRESETS), key="preset", help=PRESET_HELP)
            run = _number(st.number_input, "run", SEEDS, 0, help="The run's seed.")
    with picture:
        gaussians = landscape_of(characteristics, seed)
        with st.spinner("Compiling for this processor. That happens once."):
            trajectory = None if algorithm == "none" else _run(gaussians, seed, algorithm, preset, run)
        show_surface(gaussians, trajectory)


def _number(widget: Callable[..., Any], key: str, limits: Limits, default: float, **settings: Any) -> Any:
    """Show a slider or a number box whose value is `?key=`."""
    state = f"address-{key}"
    st.session_state[state] = default
    with text.showing_errors():
        st.session_state[state] = limits.check(key, st.query_params.get(key, default))

    def changed() -> None:
        address.remember(**{key: f"{st.session_state[state]:.15g}"})

    style = "%g" if isinstance(default, float) else "%d"
    label = spoken(key).capitalize()
    return widget(label, limits.low, limits.high, format=style, key=state, on_change=changed, **settings)


@functools.lru_cache(maxsize=16)
def _run(gaussians: Gaussians, seed: int, algorithm: str, preset: str, run: int) -> Trajectory:
    return Contest(gaussians, seed, _BUDGET).replay(built_in(algorithm, preset), run)


@functools.lru_cache(maxsize=16)
def _slice(gaussians: Gaussians, point: tuple[float, ...], axes: tuple[int, ...]) -> Slice:
    return slice_through(gaussians, np.array(point), axes)


def show_surface(gaussians: Gaussians, trajectory: Trajectory | None) -> None:
    story = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        shown = _up_to_chosen_evaluation(trajectory) if trajectory else None
        cut = _chosen_slice(gaussians, trajectory)
        in_relief = len(cut.axes) == 2 and address.switch("3-D", key="relief")
    with story:
        text.paragraph(_story(cut, trajectory))
    viewpoint = f"{gaussians.boundary}-{cut.axes}-{in_relief}"
    if len(cut.axes) == 1:
        chart(figures.error_figure(cut, shown), "surface", viewpoint=viewpoint)
    else:
        left, right = st.columns(2)
        with left:
            draw = figures.relief_figure if in_relief else figures.error_figure
            chart(draw(cut, shown), "relief" if in_relief else "surface", viewpoint=viewpoint)
        with right:
            chart(figures.basins_figure(cut, shown), "basins", viewpoint=viewpoint)
    if gaussians.dimension > 2:
        text.caption(
            "The colours are those of the slice. Optima and points lie off it, and are projected onto it."
        )
    if shown:
        chart(figures.run_figure(shown), "run")


def _up_to_chosen_evaluation(trajectory: Trajectory) -> Trajectory:
    total = len(trajectory.errors)
    # Most of what happens in a run happens early.
    rounded = {int(float(f"{stop:.2g}")) for stop in np.geomspace(1, total, 40)}
    stops = sorted(stop for stop in rounded if stop < total)
    if not stops:
        return trajectory
    last = st.select_slider("Evaluations shown", [*stops, total], total, format_func="{:,}".format)
    return replace(trajectory, points=trajectory.points[:last], errors=trajectory.errors[:last])


def _chosen_slice(gaussians: Gaussians, trajectory: Trajectory | None) -> Slice:
    point, axes = gaussians.means[0], tuple(range(gaussians.dimension))
    if gaussians.dimension > 2:
        name: dict[str, Any] = {"format_func": lambda axis: f"x{axis + 1}", "width": 90}
        across = st.selectbox("Across", axes, **name)
        axes = (across, st.selectbox("Up", [axis for axis in axes if axis != across], **name))
        places = [*(["the run's best point"] if trajectory else []), "the global optimum"]
        if st.selectbox("Slice through", places, width=200) != places[-1] and trajectory:
            point = trajectory.best
    return _slice(gaussians, tuple(point), axes)


def _story(cut: Slice, trajectory: Trajectory | None) -> str:
    hidden = len(cut.gaussians.heights) - len(cut.peaks)
    story = f"This landscape has {count(len(cut.peaks), 'optimum', 'optima')}"
    story += f", and {count(hidden, 'hidden peak')}." if hidden else "."
    if not trajectory:
        return story
    if trajectory.error >= PLATEAU_ERROR:
        return f"{story} The run never left the plateau."
    [peak] = basins_of(cut.gaussians, trajectory.best[None])
    if trajectory.error < SUCCESS_ERROR:
        ending = "succeeded"
    else:
        ending = (
            f"was trapped in the basin of peak {peak}"
            if peak
            else "ended in the global basin, short of success"
        )
    return f"{story} The run {ending}, with an error of {number(trajectory.error)}."
