"""Whether the inputs' units can make the target's at all, and what to do if they cannot."""

from collections.abc import Sequence

from search.errors import NoLandscape
from search.symbolic.constants import KNOWN_CONSTANTS
from search.symbolic.monomials import unit_system
from search.symbolic.problem import Problem
from search.symbolic.units import BASE_UNITS, DIMENSIONLESS, Signature, signature_of, unit_text


def require_reachable(problem: Problem) -> None:
    inputs = [variable.signature for variable in problem.variables]
    target = problem.target
    if problem.free_units or _reaches(inputs, target.signature):
        return
    needed = [index for index, power in enumerate(target.signature) if power]
    absent = [index for index in needed if not any(signature[index] for signature in inputs)]
    dimensions = " and ".join(
        f"{dimension.strip('[]')} ({symbol})"
        for index, (dimension, symbol) in enumerate(BASE_UNITS.items())
        if index in (absent or needed)
    )
    cause = (
        f"none of them involves {dimensions}"
        if absent
        else f"they cannot give {dimensions} without other dimensions"
    )
    fitting = [
        symbol
        for symbol, (_, unit) in KNOWN_CONSTANTS.items()
        if _reaches([*inputs, signature_of(unit)], target.signature)
    ]
    example = f" ({' or '.join(fitting[:4])} would fit the units)" if fitting else ""
    units = ", ".join(dict.fromkeys(map(unit_text, inputs)))
    raise NoLandscape(
        f"No product of the inputs (in {units}) has the unit {unit_text(target.signature)} of "
        f"{target.label}: {cause}. Add a constant with --constant{example}, "
        "or let a fitted coefficient carry units with --free-units."
    )


def leaves_only_constants(problem: Problem) -> bool:
    """Whether the target is a pure number and no product of the inputs is one."""
    if problem.free_units or problem.target.signature != DIMENSIONLESS:
        return False
    system = unit_system([variable.signature for variable in problem.variables], DIMENSIONLESS)
    return len(system.matrix) == len(problem.variables)


def _reaches(inputs: Sequence[Signature], target: Signature) -> bool:
    return unit_system(inputs, target).target is not None
