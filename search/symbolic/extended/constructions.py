"""Starts that are built from the rows: a power law, sums under each link, and products of factors."""

import numpy as np

from search.symbolic.extended.functions import (
    EXP,
    EXPONENTIAL,
    LINKS,
    LOG,
    LOG_ONE_PLUS,
    ONE_PLUS,
    PLAIN,
    monomial_values,
)
from search.symbolic.extended.lattice import exact_exponents, monomial_weights
from search.symbolic.extended.library import Terms
from search.symbolic.extended.linear import least_squares
from search.symbolic.extended.pursuit import pursue
from search.symbolic.extended.solution import Factor, Solution, Term, exact, lone_term
from search.symbolic.extended.space import Space

# A start if one was found, and the evaluations spent on looking.
Construction = tuple[Solution | None, int]
_PRODUCT_ROWS = 48


def power_law(space: Space) -> Construction:
    """The monomial nearest to a straight line through the logarithms."""
    fixed, target, _ = _logarithms(space)
    slopes = least_squares(fixed, target)[0][1:]
    fine = np.round(12 * slopes) / 12
    return lone_term(_monomial(space, fine if _near(fine, slopes) else np.round(2 * slopes) / 2)), 0


def exact_sum(space: Space, *, link: int, factors: bool, above: int, below: int) -> Construction:
    """An exact solution under a link, from this many of the lightest terms above and below the line."""
    library, power = space.library, LINKS[link].power
    numerators = (library.terms(power) if factors else library.monomials(power)).take(slice(above))
    divisors = library.divisors if factors and below else library.monomials(0).take(slice(1, None))
    divisors = divisors.take(slice(below))
    inner = space.under_link(link)
    rows = np.flatnonzero(np.isfinite(inner))
    inner = inner[rows]
    row_weights = 1 / np.maximum(np.abs(inner), np.quantile(np.abs(inner), 0.1) or np.abs(inner).max() or 1)
    columns = np.concatenate([numerators.values[:, rows], divisors.values[:, rows] * inner]) * row_weights
    intercept = space.settings.linear and link == PLAIN and not below
    chosen, scored = pursue(
        row_weights[None][: int(intercept)],
        np.ascontiguousarray(columns),
        np.concatenate([numerators.weights - numerators.weights[:1].sum(), divisors.weights]),
        inner * row_weights,
    )
    if chosen is None:
        return None, scored
    count = len(numerators.weights)
    return Solution(link, space.one, (), intercept=intercept).with_terms(
        [library.term(numerators, place) for place in chosen if place < count],
        [library.term(divisors, place - count) for place in chosen if place >= count],
    ), scored


def exact_product(space: Space, *, factors: int, exponents: int) -> Construction:
    """An exact product of a monomial, powers of factors and the exponential of a sum: a sum of logarithms."""
    library = space.library
    fixed, target, rows = _logarithms(space, _PRODUCT_ROWS + len(space.lattice.groups))
    table = library.factors
    places = np.flatnonzero(~table.fitted & (table.functions != EXP))[:factors]
    terms: Terms = (library.terms(0) if exponents > factors else library.monomials(0)).take(
        slice(1, exponents)
    )
    logarithms = np.log(np.abs(table.values[np.ix_(places, rows)]))
    columns = np.ascontiguousarray(np.concatenate([logarithms, terms.values[:, rows]]))
    weights = np.concatenate([table.weights[places], terms.weights + 2])
    chosen, scored = pursue(fixed, columns, weights, target) if len(rows) > len(fixed) else (None, 0)
    if chosen is None:
        return None, scored
    slopes = least_squares(np.concatenate([fixed, columns[chosen]]), target)[0]
    free, powers = slopes[1 : len(fixed)], slopes[len(fixed) :]
    # An exponent that is no simple fraction is fitted, as the coefficient of a logarithm.
    fine = np.round(12 * free) / 12
    odd = [place for place in range(len(free)) if not _near(fine[place], free[place])]
    fine[odd] = 0
    outer = _monomial(space, fine)
    inner = [_logarithm(space, space.lattice.groups[place]) for place in odd]
    for place, power in zip(chosen, powers.tolist(), strict=True):
        if place >= len(places):
            inner.append(library.term(terms, place - len(places)))
            continue
        factor = library.factor(places[place])
        if factor.function == ONE_PLUS and not _near(round(12 * power) / 12, power):
            inner.append(Term(space.one.exponents, ((factor._replace(function=LOG_ONE_PLUS), 1.0),)))
        else:
            outer = outer.times(Term(space.one.exponents, ((factor, 1.0),)), exact(round(12 * power) / 12))
    return Solution(EXPONENTIAL, outer, ()).with_terms([space.one, *inner], ()), scored


def _logarithms(space: Space, most_rows: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of e and each dimensionless group, and of the target over one monomial; and the rows that have them."""
    logarithms = np.log(np.abs(np.vstack([space.inputs, space.outputs])))
    rows = np.flatnonzero(np.isfinite(logarithms).all(axis=0))[:most_rows]
    inputs, outputs = logarithms[:-1, rows], logarithms[-1, rows]
    groups = np.einsum("gv,vr->gr", space.lattice.groups, inputs)
    # Rounding must not make a group of constants look as if it varied.
    groups[(np.abs(groups - groups[:, :1]) < 1e-11).all(axis=1)] = 0
    fixed = np.ascontiguousarray(np.vstack([np.ones(len(rows)), groups]))
    return fixed, outputs - np.einsum("v,vr->r", space.lattice.origin, inputs), rows


def _monomial(space: Space, free: np.ndarray) -> Term:
    """The lightest monomial that is a multiple, on the rows, of the one with these free exponents."""
    exponents = exact_exponents(space.lattice.origin + free @ space.lattice.groups)
    groups = space.lattice.monomials(0, 400)[0]
    values = monomial_values(groups, space.inputs)
    constants = groups[np.ptp(values, axis=1) < 1e-12 * np.abs(values[:, 0])]
    while best := monomial_weights(exponents + constants).argmin():
        exponents = exact_exponents(exponents + constants[best])
    return Term(tuple(exponents.tolist()))


def _logarithm(space: Space, group: np.ndarray) -> Term:
    factor = Factor(LOG, tuple(exact_exponents(group).tolist()), 0, (), 1.0, False)
    return Term(space.one.exponents, ((factor, 1.0),))


def _near(rounded: np.ndarray | float, fitted: np.ndarray | float) -> bool:
    return bool(np.all(np.abs(rounded - fitted) < 1e-5))
