"""A fitted solution as Python source."""

import math
from collections.abc import Sequence

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS, LOG, LOG_ONE_PLUS, PLAIN
from search.symbolic.extended.solution import Exponents, Factor, Term, as_fraction

Powers = list[tuple[str, float]]


class Writer:
    def __init__(self, fit: Fit, names: Sequence[str], *, digits: int | None = None) -> None:
        """Without `digits`, coefficients have full precision."""
        self._fit, self._names, self._digits = fit, names, digits
        self._parameters: list[float] = fit.parameters.tolist()
        self._scales = dict(
            zip(fit.solution.factors, self._parameters[len(fit.solution.terms) :], strict=False)
        )

    def expression(self) -> str:
        solution = self._fit.solution
        if not solution.intercept or not solution.numerator:
            return self.tree()
        return _joined([self.tree(), self._number(self._parameters[-1])])

    def tree(self) -> str:
        """The expression without its intercept."""
        solution = self._fit.solution
        if not solution.numerator:
            return self._number(self._parameters[-1])
        terms = list(zip(self._parameters, solution.terms, strict=False))
        above, below = terms[: len(solution.numerator)], terms[len(solution.numerator) :]
        if solution.link == EXPONENTIAL and not below:
            return self._exponential(above)
        inner = self._sum(above)
        if below:
            inner = f"{f'({inner})' if len(above) > 1 else inner}/({_joined(['1', self._sum(below)])})"
        linked = LINKS[solution.link].template.format(inner)
        if solution.link == EXPONENTIAL:
            return self._product(self._fit.sign, [*self._powers(solution.outer), (linked, 1)])
        return linked if solution.link == PLAIN or self._fit.sign > 0 else f"-{linked}"

    def _exponential(self, terms: list[tuple[float, Term]]) -> str:
        """The constant under the exponential is a coefficient, and c·log(u) is a power of u."""
        coefficient, powers, remaining = self._fit.sign, self._powers(self._fit.solution.outer), []
        for value, term in terms:
            factor, power = term.factors[0] if len(term.factors) == 1 else (None, 0)
            if term.is_constant and abs(value) < 300:
                coefficient *= math.exp(value)
            elif factor and power == 1 and factor.function in (LOG, LOG_ONE_PLUS) and not any(term.exponents):
                base = self._factor(factor).removeprefix("log")
                base = base[1:-1] if base[1:-1].isidentifier() else base
                powers.append((f"{base}**{self._number(abs(value))}", math.copysign(1, value)))
            else:
                remaining.append((value, term))
        return self._product(
            coefficient, [*powers, *([(f"exp({self._sum(remaining)})", 1)] * bool(remaining))]
        )

    def _sum(self, terms: list[tuple[float, Term]]) -> str:
        positive_first = sorted(terms, key=lambda each: each[0] < 0)
        return _joined([self._product(value, self._powers(term)) for value, term in positive_first])

    def _powers(self, term: Term) -> Powers:
        return self._variables(term.exponents) + [(self._factor(each), power) for each, power in term.factors]

    def _variables(self, exponents: Exponents) -> Powers:
        return [(name, power) for name, power in zip(self._names, exponents, strict=True) if power]

    def _factor(self, factor: Factor) -> str:
        scale = self._scales[factor]
        parts = [(scale, factor.first), *([(scale * factor.sign, factor.second)] if factor.sign else [])]
        argument = self._sum([(value, Term(exponents)) for value, exponents in parts])
        return FUNCTIONS[factor.function].template.format(argument).replace("+ -", "- ")

    def _product(self, coefficient: float, powers: Powers) -> str:
        above = [_power(base, power) for base, power in powers if power > 0]
        below = [_power(base, -power) for base, power in powers if power < 0]
        number = self._number(abs(coefficient))
        text = "*".join(above if above and number == "1" else [number, *above])
        if below:
            text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
        return f"-{text}" if coefficient < 0 else text

    def _number(self, value: float) -> str:
        return f"{value:.{self._digits}g}" if self._digits else repr(value).removesuffix(".0")


def _power(base: str, power: float) -> str:
    if power == 1:
        return base
    if power == 0.5:
        return f"sqrt{base}" if base.startswith("(") else f"sqrt({base})"
    return f"{base}**{power:g}" if 2 * power == int(2 * power) else f"{base}**({as_fraction(power)})"


def _joined(terms: Sequence[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ")
