import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.symbolic import catalogue
from search.symbolic.extended.descent import descend
from search.symbolic.extended.functions import EXPONENTIAL, LINKS
from search.symbolic.extended.moves import Neighbourhood
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.solution import as_fraction, lone_term
from search.symbolic.extended.space import Space
from search.symbolic.extended.starts import perturbed
from search.symbolic.units import DIMENSIONLESS, combine

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
spaces = st.sampled_from(["I.8.14", "I.41.16", "I.47.23", "II.11.17", "test_2", "test_10"])


@functools.cache
def space_of(name):
    return Space(catalogue.equation(name).sample(rows=40), Settings(linear=True, evaluations=200_000))


def signature(term, problem):
    for factor, _ in term.factors:
        assert all(signature(part, problem) == DIMENSIONLESS for _, part in factor.argument.parts)
    powers = zip(problem.variables, term.exponents, strict=True)
    return combine([(variable.signature, as_fraction(power)) for variable, power in powers])


def assert_keeps_units(solution, problem):
    target = problem.target.signature
    under_link = combine([(target, as_fraction(LINKS[solution.link].power))])
    for terms, expected in zip(solution.sides, (under_link, DIMENSIONLESS, target), strict=True):
        assert all(signature(term, problem) == expected for term in terms)
    assert signature(solution.outer, problem) == (target if solution.link == EXPONENTIAL else DIMENSIONLESS)
    assert solution.link <= EXPONENTIAL or target == DIMENSIONLESS


def random_descent(space, seed):
    monomial = lone_term(space.library.monomials(1).term(0))
    start = functools.partial(perturbed, monomial, (seed,))
    assert_keeps_units(start(space)[0], space.problem)
    return [step.visit.fit for step in descend(space, start).steps]


@settings(max_examples=25)
@given(spaces, st.integers(0, 1000))
def test_every_candidate_keeps_the_units(name, seed):
    space = space_of(name)
    for fit in random_descent(space, seed):
        for _, candidate in Neighbourhood(space, fit).moves():
            assert_keeps_units(candidate, space.problem)


@settings(max_examples=25)
@given(spaces, st.integers(0, 1000))
def test_only_the_end_of_a_descent_has_no_better_neighbour(name, seed):
    space = space_of(name)
    fits = random_descent(space, seed)
    for fit in (each for each in fits if not each.is_exact):
        settled = [space.settler.settle(candidate) for _, candidate in Neighbourhood(space, fit).moves()]
        visits = [space.visit(each)[0] for each in settled if each and each.solution != fit.solution]
        assert any(visit.fit.improves(fit) for visit in visits if visit) == (fit is not fits[-1])


@pytest.mark.parametrize("name", ["I.41.16", "test_10"])
def test_the_tables_hold_the_values_of_their_terms(name):
    space = space_of(name)
    for table in (space.library.terms(1), space.library.divisors, space.library.multipliers):
        assert (np.diff(table.weights) >= 0).all()
        for place, stored in enumerate(table.values):
            term = space.library.term(table, place)
            if not any(factor.fitted for factor, _ in term.factors):
                values = space.fitter.values.of_term(term)
                values = values / np.abs(values).max()
                assert stored == pytest.approx(values / np.linalg.norm(values), abs=1e-9)
