"""Starts that are built from the rows: power laws, and exact sums, roots and products."""

import numpy as np

from search.symbolic.extended.functions import (
    EXP,
    EXPONENTIAL,
    LINKS,
    LOG,
    LOG_ONE_PLUS,
    ONE_PLUS,
    PLAIN,
    ROOT,
    monomial_values,
)
from search.symbolic.extended.lattice import exact_exponents, monomial_weights
from search.symbolic.extended.library import Terms
from search.symbolic.extended.linear import least_squares
from search.symbolic.extended.pursuit import pursue, three_columns
from search.symbolic.extended.solution import ABOVE, BELOW, BESIDE, Argument, Factor, Solution, Term, exact
from search.symbolic.extended.space import Space

# A start if one was found, and the evaluations spent on looking.
Construction = tuple[Solution | None, int]
_PRODUCT_ROWS = 48


def power_law(space: Space) -> Term:
    """The monomial nearest to a straight line through the logarithms."""
    fixed, target, _ = _logarithms(space)
    slopes = least_squares(fixed, target)[0][1:]
    return _monomial(space, _twelfths(slopes) if _are_twelfths(slopes).all() else np.round(2 * slopes) / 2)


def fitted_power_law(space: Space) -> Construction:
    """A fitted power of each dimensionless group that is positive and varies."""
    groups = space.lattice.groups
    values = monomial_values(groups, space.inputs)
    usable = (values.min(axis=1) > 0) & ~_are_constant(values)
    outer = _monomial(space, np.zeros(len(groups)))
    logarithms = [_logarithm(space, group) for group in groups[usable]]
    return Solution(EXPONENTIAL, outer, (space.one,)).adding(ABOVE, *logarithms), 0


def exact_sum(space: Space, *, link: int, factors: bool, above: int, below: int) -> Construction:
    """An exact solution under a link, from this many of the lightest terms above and below the line."""
    relation = _ratio(space, link, factors, above, below)
    intercept = space.settings.linear and link == PLAIN and not below
    chosen, scored = relation.pursue(intercept=intercept)
    return _ratio_solution(space, link, relation, chosen, intercept), scored


def exact_triple(space: Space, *, link: int, firsts: int, above: int, below: int) -> Construction:
    """An exact solution of three terms under a link, one among the `firsts` lightest above the line."""
    relation = _ratio(space, link, True, above, below)
    firsts = min(space.library.size(firsts), len(relation.plain.weights))
    chosen, scored = three_columns(relation.columns, relation.target, firsts)
    return _ratio_solution(space, link, relation, chosen, False), scored


def exact_root(space: Space, *, factors: bool, under: int, beside: int) -> Construction:
    """An exact root of a quadratic, y = B ± sqrt(A), found through the linear relation y² = 2B·y + C."""
    squares, shifts = _lightest(space, 2, factors, under), _lightest(space, 1, False, beside)
    relation = _Relation(space.outputs**2, squares, space.outputs, shifts)
    chosen, scored = relation.pursue(intercept=False)
    constant, linear = relation.terms(space, chosen)
    products = [left.times(right) for left in linear for right in linear]
    root = Solution(ROOT, space.one, ()).adding(ABOVE, *constant, *products).adding(BESIDE, *linear)
    return root if constant and linear else None, scored


class _Relation:
    """target = Σ a·plain + carrier · Σ b·carried, with each row weighted so that small ones count."""

    def __init__(self, target: np.ndarray, plain: Terms, carrier: np.ndarray, carried: Terms) -> None:
        self.plain, self._carried = plain, carried
        rows = np.flatnonzero(np.isfinite(target))
        sizes = np.abs(target[rows])
        self._row_weights = 1 / np.maximum(sizes, np.quantile(sizes, 0.1) or sizes.max() or 1)
        columns = np.concatenate([plain.values, carried.values * carrier])
        self.columns = np.ascontiguousarray(columns[:, rows] * self._row_weights)
        self.target = target[rows] * self._row_weights

    def pursue(self, *, intercept: bool) -> tuple[list[int] | None, int]:
        weights = np.concatenate([self.plain.weights - self.plain.weights[:1].sum(), self._carried.weights])
        return pursue(self._row_weights[None][: int(intercept)], self.columns, weights, self.target)

    def terms(self, space: Space, chosen: list[int] | None) -> tuple[list[Term], list[Term]]:
        term, count = space.library.term, len(self.plain.weights)
        plain = [term(self.plain, place) for place in chosen or () if place < count]
        return plain, [term(self._carried, place - count) for place in chosen or () if place >= count]


def _ratio(space: Space, link: int, factors: bool, above: int, below: int) -> _Relation:
    library, inner = space.library, space.under_link(link)
    divisors = library.divisors if factors and below else library.monomials(0).take(slice(1, None))
    numerators = _lightest(space, LINKS[link].power, factors, above)
    return _Relation(inner, numerators, inner, divisors.first(library.size(below)))


def _ratio_solution(
    space: Space, link: int, relation: _Relation, chosen: list[int] | None, intercept: bool
) -> Solution | None:
    above, below = relation.terms(space, chosen)
    solution = Solution(link, space.one, (), intercept=intercept).adding(ABOVE, *above).adding(BELOW, *below)
    return solution if above or chosen == [] else None


def _lightest(space: Space, power: float, factors: bool, count: int) -> Terms:
    library = space.library
    return (library.terms(power) if factors else library.monomials(power)).first(library.size(count))


def exact_product(space: Space, *, factors: int, exponents: int) -> Construction:
    """An exact product of a monomial, powers of factors and the exponential of a sum: a sum of logarithms."""
    library = space.library
    fixed, target, rows = _logarithms(space, _PRODUCT_ROWS + len(space.lattice.groups))
    if len(rows) <= len(fixed):
        return None, 0
    table = library.factors
    places = np.flatnonzero(~table.fitted & ((table.functions != EXP) | (table.scales == 1)))
    places = places[np.argsort(table.weights[places], kind="stable")[: library.size(factors)]]
    terms = _lightest(space, 0, exponents > factors, exponents).take(slice(1, None))
    logarithms = np.log(np.abs(table.values[np.ix_(places, rows)]))
    columns = np.ascontiguousarray(np.concatenate([logarithms, terms.values[:, rows]]))
    chosen, scored = pursue(
        fixed, columns, np.concatenate([table.weights[places], terms.weights + 2]), target
    )
    if chosen is None:
        return None, scored
    slopes = least_squares(np.concatenate([fixed, columns[chosen]]), target)[0]
    free, powers = slopes[1 : len(fixed)], slopes[len(fixed) :]
    # An exponent that is no simple fraction is fitted, as the coefficient of a logarithm.
    simple = _are_twelfths(free)
    outer = _monomial(space, _twelfths(free) * simple)
    inner = [_logarithm(space, group) for group in space.lattice.groups[~simple]]
    for place, power, is_simple in zip(
        chosen, _twelfths(powers).tolist(), _are_twelfths(powers), strict=True
    ):
        if place >= len(places):
            inner.append(library.term(terms, place - len(places)))
        elif (factor := table.factor(places[place])).function == EXP:
            inner += [term for _, term in factor.argument.parts]
        elif factor.function == ONE_PLUS and not is_simple:
            inner.append(space.one.times_factor(factor._replace(function=LOG_ONE_PLUS)))
        else:
            outer = outer.times_factor(factor, exact(power))
    return Solution(EXPONENTIAL, outer, (space.one,)).adding(ABOVE, *inner), scored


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
    constants = groups[_are_constant(monomial_values(groups, space.inputs))]
    while best := monomial_weights(exponents + constants).argmin():
        exponents = exact_exponents(exponents + constants[best])
    return Term(tuple(exponents.tolist()))


def _logarithm(space: Space, group: np.ndarray) -> Term:
    return space.one.times_factor(Factor(LOG, Argument(Term(tuple(exact_exponents(group).tolist())))))


def _are_constant(values: np.ndarray) -> np.ndarray:
    return np.ptp(values, axis=1) < 1e-12 * np.abs(values[:, 0])


def _twelfths(exponents: np.ndarray) -> np.ndarray:
    return np.round(12 * exponents) / 12


def _are_twelfths(exponents: np.ndarray) -> np.ndarray:
    return np.abs(_twelfths(exponents) - exponents) < 1e-4
