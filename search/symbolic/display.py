"""Shows a stored expression as a simplified equation in the user's names, as text and as LaTeX."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import sympy
from sympy.printing.latex import LatexPrinter, greek_letters_set, tex_greek_dictionary

from search.network.model import Properties
from search.symbolic.algebra import (
    Expression,
    SourcePrinter,
    expanded,
    from_source,
    most_compact,
    name_coefficients,
    size_of,
    symbols_of,
)
from search.symbolic.problem import Problem
from search.symbolic.quantities import Quantities, Quantity
from search.symbolic.tidying import Judge, tidied
from search.symbolic.units import Unit

_JUDGED_ROWS = 2_000
_FEWEST_DIGITS = 4
_GREEK = {
    name: tex_greek_dictionary.get(name, f"\\{name}")
    for name in [*greek_letters_set, *tex_greek_dictionary, "hbar"]
}
_LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


@dataclass(frozen=True)
class Display:
    text: str  # a whole equation, such as "I = 0.02 [A/V]*(V1 - V2)"
    latex: str
    coefficient_units: list[str]  # of the coefficients that have one, which both forms show too


def present(expression: str, properties: Properties, dataset: pd.DataFrame) -> Display:
    """Display an expression of a stored landscape."""
    return display(expression, Problem.from_stored(properties, dataset))


def display(source: str, problem: Problem) -> Display:
    """Coefficients have as many digits as the fit needs, so the equation as shown has the error of `source`."""
    problem = problem.thinned(_JUDGED_ROWS)
    judge = Judge(problem, source)
    expression = from_source(source, symbols_of(problem))
    if not judge.accepts(expression):  # it is not finite, or simplifying cancels what rounding had kept
        return Display(
            f"{problem.target.label} = {source}", _latex_text(f"{problem.target.label} = {source}"), []
        )
    forms = [
        name_coefficients(tidied(form, judge)) for form in dict.fromkeys([expression, expanded(expression)])
    ]
    compact, values = min(
        ((most_compact(form), values) for form, values in forms), key=lambda each: size_of(each[0])
    )
    quantities = Quantities(compact, values, problem)
    digits = next((count for count in range(_FEWEST_DIGITS, 17) if _are_enough(count, quantities, judge)), 17)

    numbers = {name: (f"{value:.{digits}g}", unit) for name, (value, unit) in quantities.by_name.items()}
    texts = {each.name: _text_name(each.label) for each in problem.variables}
    texts |= {
        name: f"{number} [{unit}]" if unit.powers else number for name, (number, unit) in numbers.items()
    }
    latexes = {each.name: latex_name(each.label) for each in problem.variables}
    latexes |= {name: _latex_quantity(number, unit) for name, (number, unit) in numbers.items()}
    return Display(
        f"{_text_name(problem.target.label)} = {_TextPrinter(texts).doprint(quantities.expression).replace('**', '^')}",
        f"{latex_name(problem.target.label)} = {_LatexPrinter(latexes).doprint(quantities.expression)}",
        [str(unit) for _, unit in numbers.values() if unit.powers],
    )


def _are_enough(digits: int, quantities: Quantities, judge: Judge) -> bool:
    def rounded(quantity: Quantity) -> float:
        return float(np.float64(f"{quantity.value:.{digits}g}") * quantity.unit.factor)

    values = {name: rounded(quantity) for name, quantity in quantities.by_name.items()}
    return judge.accepts(quantities.expression, values, floor=1e-14)


class _TextPrinter(SourcePrinter):
    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__({"order": "none"})
        self._names = names

    def _print_Symbol(self, symbol: Expression) -> str:
        return self._names[symbol.name]


class _LatexPrinter(LatexPrinter):
    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__(
            {"order": "none", "mul_symbol": r"\,", "inv_trig_style": "full", "ln_notation": True}
        )
        self._names = names

    def _print_Symbol(self, symbol: Expression, style: str = "plain") -> str:
        return self._names[symbol.name]

    def _print_ExpBase(self, power: Expression, exp: str | None = None) -> str:
        # A variable may well be called e.
        return self._do_exponent(rf"\exp\left({self._print(power.args[0])}\right)", exp)

    def _print_Exp1(self, _: Expression) -> str:
        return self._print_ExpBase(sympy.exp(1, evaluate=False))


def _text_name(label: str) -> str:
    return label if re.fullmatch(r"[^\W\d][\w ]*", label) else f'"{label}"'


def latex_name(label: str) -> str:
    """`theta1` becomes a Greek letter with a subscript, and `flow rate` upright text."""
    parts = re.fullmatch(r"([A-Za-z]+)(?:_([A-Za-z0-9]+)|([0-9]+))?", label)
    if not parts or (len(parts[1]) > 1 and parts[1] not in _GREEK):
        return label if len(label) == 1 and label.isalpha() else _latex_text(label)
    subscript = parts[2] or parts[3] or ""
    subscript = _GREEK.get(subscript) or (rf"\mathrm{{{subscript}}}" if len(subscript) > 1 else subscript)
    return _GREEK.get(parts[1], parts[1]) + (f"_{{{subscript}}}" if subscript else "")


def _latex_text(text: str) -> str:
    return rf"\text{{{text.translate(_LATEX_ESCAPES)}}}"


def _latex_quantity(number: str, unit: Unit) -> str:
    number = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number)
    symbols = [
        _latex_text(name)
        + ("" if power == 1 else f"^{{{power if power.denominator < 10 else f'{float(power):g}'}}}")
        for name, power in unit.powers.items()
    ]
    return r"\,".join([number, *symbols])
