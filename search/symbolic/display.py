"""Shows a stored expression as a simplified equation in the user's names, as text and as LaTeX."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
import sympy
from sympy.printing.latex import LatexPrinter, greek_letters_set, tex_greek_dictionary

from search.network.model import Properties
from search.symbolic.algebra import (
    Expression,
    SourcePrinter,
    bulk_of,
    expanded,
    from_source,
    most_compact,
    name_coefficients,
    rescaled_sums,
    size_of,
    symbols_of,
)
from search.symbolic.problem import Problem
from search.symbolic.quantities import Quantities, unit_of
from search.symbolic.tidying import Judge, tidied
from search.symbolic.units import Unit

_JUDGED_ROWS = 2_000
_FEWEST_DIGITS, _ALL_DIGITS = 4, 17
_GREEK = {
    name: tex_greek_dictionary.get(name, f"\\{name}")
    for name in [*greek_letters_set, *tex_greek_dictionary, "hbar"]
}
# Unicode's names for the letters, such as GREEK SMALL LETTER LAMDA, end in nearly TeX's.
_GREEK_SIGNS = {
    sign: _GREEK[name.capitalize() if sign.isupper() else name]
    for sign in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(sign).split()[-1].lower().replace("lamda", "lambda")]
}
_GREEK |= _GREEK_SIGNS
_LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {sign: rf"\({command}\)" for sign, command in _GREEK_SIGNS.items()}
)


@dataclass(frozen=True)
class Display:
    text: str  # a whole equation, such as "I = 0.02 [A/V]*(V1 - V2)"
    latex: str
    size: int
    quantities: Quantities | None = None  # None where the expression could not be simplified
    digits: int = _ALL_DIGITS

    @property
    def coefficient_units(self) -> list[str]:
        """Of the coefficients that have one, which both forms show too."""
        shown = self.quantities.by_name.values() if self.quantities else ()
        return [str(each.unit) for each in shown if each.unit.powers and each.value is not None]


def present(expression: str, properties: Properties, dataset: pd.DataFrame) -> Display:
    """Display an expression of a stored landscape."""
    return display(expression, Problem.from_stored(properties, dataset))


def display(source: str, problem: Problem) -> Display:
    """Coefficients have as many digits as the fit needs, so the equation shown has the error of `source`."""
    problem = problem.thinned(_JUDGED_ROWS)
    judge = Judge(problem, source)
    expression = from_source(source, symbols_of(problem))
    if judge.accepts(expression):
        compact, values = _simplest(_with_pure_logarithms(expression, problem), judge, problem)
        quantities = Quantities(compact, values, problem)
        for digits in range(_FEWEST_DIGITS, _ALL_DIGITS + 1):
            if judge.accepts(quantities.expression, _rounded(quantities, digits), floor=1e-14):
                return Display(*_written(quantities, digits, problem), size_of(compact), quantities, digits)
    # It is not finite, or simplifying cancels what rounding had kept.
    equation = f"{problem.target.label} = {source}"
    return Display(equation, _latex_text(equation), size_of(expression))


def _simplest(expression: Expression, judge: Judge, problem: Problem) -> tuple[Expression, dict]:
    forms = [expression, expanded(expression), *([rescaled_sums(expression)] if problem.free_units else [])]
    named = [name_coefficients(tidied(form, judge)) for form in dict.fromkeys(forms)]
    return min(((most_compact(form), values) for form, values in named), key=lambda each: bulk_of(each[0]))


def _with_pure_logarithms(expression: Expression, problem: Problem) -> Expression:
    """In a*log(x) + b, x is taken in the user's unit, not SI's, and b makes up the difference."""
    factors = {variable.name: unit_of(variable).factor for variable in problem.variables}
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(expression)]
    for number, rest in terms if any(rest == 1 for _, rest in terms) else ():
        if isinstance(rest, sympy.log) and rest.args[0].is_Symbol and factors[rest.args[0].name] != 1:
            factor = factors[rest.args[0].name]
            expression += number * (sympy.log(rest.args[0] / factor) + math.log(factor) - rest)
    return expression


def _rounded(quantities: Quantities, digits: int) -> dict[str, float]:
    return {
        name: each._replace(value=each.value and float(f"{each.value:.{digits}g}")).in_si
        for name, each in quantities.by_name.items()
    }


def _written(quantities: Quantities, digits: int, problem: Problem) -> tuple[str, str]:
    texts = {each.name: _text_name(each.label) for each in problem.variables}
    latexes = {each.name: latex_name(each.label) for each in problem.variables}
    for name, (value, unit, _) in quantities.by_name.items():
        number = "" if value is None else number_text(value, digits)
        texts[name] = f"{number} [{unit}]".strip() if unit.powers else number
        latexes[name] = _latex_quantity(number, unit)
    text = _TextPrinter(texts).doprint(quantities.expression).replace("**", "^")
    # Words and units that stand side by side would read as one.
    crowded = any(r"\text" in each for each in latexes.values())
    latex = _LatexPrinter(latexes, r" \cdot " if crowded else r"\,").doprint(quantities.expression)
    return f"{_text_name(problem.target.label)} = {text}", f"{latex_name(problem.target.label)} = {latex}"


def number_text(value: float, digits: int) -> str:
    """Rounded, and without an exponent where people would write none."""
    text = f"{value:.{digits}g}"
    return f"{float(text):.0f}" if "e+0" in text and value < 1e6 else re.sub(r"e\+?(-?)0*", r"e\1", text)


class _TextPrinter(SourcePrinter):
    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__({"order": "none"})
        self._names = names

    def _print_Symbol(self, symbol: Expression) -> str:
        return self._names[symbol.name]

    def _print_Pow(self, power: Expression, rational: bool = False) -> str:
        if power.exp.is_Rational and power.exp < 0 and power.exp != -1:
            return f"1/{self._print(sympy.Pow(power.base, -power.exp, evaluate=False))}"
        return super()._print_Pow(power, rational)


class _LatexPrinter(LatexPrinter):
    def __init__(self, names: Mapping[str, str], times: str) -> None:
        super().__init__(
            {"order": "none", "mul_symbol": times, "inv_trig_style": "full", "ln_notation": True}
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
    if re.fullmatch(r"Δ[^\W\d_](_?\d+)?", label):
        return rf"\Delta {latex_name(label[1:])}"
    parts = re.fullmatch(r"([A-Za-zΑ-ω]+)(?:_([A-Za-z0-9]+|[Α-ω])|([0-9]+))?", label)
    if not parts or (len(parts[1]) > 1 and parts[1] not in _GREEK):
        return _latex_text(label)
    subscript = parts[2] or parts[3] or ""
    is_word = len(subscript) > 1 and not subscript.isdigit()
    subscript = _GREEK.get(subscript) or (rf"\mathrm{{{subscript}}}" if is_word else subscript)
    letter = _GREEK.get(parts[1], parts[1])
    return f"{letter}_{{{subscript}}}" if subscript else f"{letter}"


def _latex_text(text: str) -> str:
    return rf"\text{{{text.translate(_LATEX_ESCAPES)}}}"


def _latex_quantity(number: str, unit: Unit) -> str:
    number = re.sub(r"e(-?\d+)", r" \\times 10^{\1}", number)
    symbols = [
        _latex_text(name) + ("" if power == 1 else f"^{{{power}}}")
        for name, power in sorted(unit.powers.items(), key=lambda each: each[1] < 0)
    ]
    return r"\,".join(filter(None, [number, *symbols]))
