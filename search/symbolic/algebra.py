"""Stored expressions as SymPy trees, and back. SymPy is never handed text."""

import ast
import itertools
import math
import operator
from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from search.symbolic.formula import operands
from search.symbolic.problem import Problem

Expression = Any  # a SymPy expression; its fitted coefficients are Floats

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SPECIAL_FUNCTIONS = {
    "abs": sympy.Abs,
    "expm1": lambda value: sympy.exp(value) - 1,
    "log1p": lambda value: sympy.log(1 + value),
    "log2": lambda value: sympy.log(value, 2),
    "log10": lambda value: sympy.log(value, 10),
}
# Expanding and factoring take exponential time, so they are tried on small expressions only.
_MOST_TERMS = 24
_LARGEST_TO_FACTOR = 45


class _Input(sympy.Symbol):
    """SymPy finds a polynomial's sign from its roots, which on fitted coefficients takes most of a minute."""

    def _eval_is_polynomial(self, _: object) -> None:
        return None


def symbols_of(problem: Problem) -> dict[str, Expression]:
    """Plain symbols, positive where the data are, which lets roots and powers combine."""
    return {
        name: _Input(name, positive=True) if column.min() > 0 else _Input(name, real=True)
        for name, column in zip(problem.names, problem.inputs, strict=True)
    }


def from_source(source: str, symbols: Mapping[str, Expression]) -> Expression:
    def build(node: ast.expr) -> Expression:
        parts = [build(operand) for operand in operands(node)]
        match node:
            case ast.Constant(number):
                return sympy.Float(number) if isinstance(number, float) else sympy.Integer(number)
            case ast.Name(name):
                return sympy.pi if name == "pi" else symbols[name]
            case ast.BinOp(_, ast.Pow(), _):
                return parts[0] ** _exact_if_simple(parts[1])
            case ast.BinOp(op=sign) | ast.UnaryOp(op=sign):
                return _OPERATORS[type(sign)](*parts)  # type: ignore[operator]
        name = node.func.id  # type: ignore[attr-defined]
        return (_SPECIAL_FUNCTIONS.get(name) or getattr(sympy, name.replace("arc", "a")))(*parts)

    return build(ast.parse(source, mode="eval").body)


def _exact_if_simple(exponent: Expression) -> Expression:
    twelfths = float(exponent) * 12 if exponent.is_Float else math.nan
    is_simple = abs(twelfths) < 1200 and abs(twelfths - round(twelfths)) < 1e-12
    return sympy.Rational(round(twelfths), 12) if is_simple else exponent


class SourcePrinter(StrPrinter):
    """Python source over bare NumPy names, with coefficients at full precision."""

    def _print_Float(self, number: Expression) -> str:
        return repr(float(number))

    def _print_Exp1(self, _: Expression) -> str:
        return "exp(1)"

    def _print_Function(self, call: Expression) -> str:
        name = call.func.__name__
        name = "abs" if name == "Abs" else f"arc{name[1:]}" if name.startswith("a") else name
        return f"{name}({self.stringify(call.args, ', ')})"


def to_source(expression: Expression) -> str:
    return SourcePrinter({"order": "none"}).doprint(expression)


def size_of(expression: Expression) -> int:
    """Variables, numbers and operations. A sign, a reciprocal in a product and a root's 1/2 are free."""
    if expression.is_number or expression.is_Symbol:
        return 1
    parts = expression.args
    if expression.is_Mul:
        factors = [part for part in parts if not part.is_number]
        sizes = [size_of(1 / part if part.is_Pow and part.exp.is_negative else part) for part in factors]
        has_number = abs(sympy.Mul(*(part for part in parts if part.is_number))) != 1
        return sum(sizes) + len(sizes) - 1 + 2 * has_number
    if expression.is_Pow and expression.exp == sympy.S.Half:
        return size_of(expression.base) + 1
    return sum(map(size_of, parts)) + max(len(parts) - 1, 1)


def name_coefficients(expression: Expression) -> tuple[Expression, dict[Expression, float]]:
    """The expression with a symbol for each size of coefficient, and the symbols' values."""
    taken = {symbol.name for symbol in expression.free_symbols}
    prefix = "c" + "_" * max(map(len, taken), default=0)
    floats = [part for part in sympy.preorder_traversal(expression) if part.is_Float]
    sizes = dict.fromkeys(abs(float(number)) for number in floats)
    symbols = {size: sympy.Symbol(f"{prefix}{index}", real=True) for index, size in enumerate(sizes)}
    named = expression.xreplace({each: sympy.sign(each) * symbols[abs(float(each))] for each in floats})
    return named, {symbol: size for size, symbol in symbols.items()}


def without_each_term(expression: Expression) -> Iterator[Expression]:
    """The expression less one term of one of its sums, for each such term."""
    for total in dict.fromkeys(part for part in sympy.preorder_traversal(expression) if part.is_Add):
        for term in total.args:
            yield expression.xreplace({total: sympy.Add(*(other for other in total.args if other != term))})


def expanded(expression: Expression) -> Expression:
    """Multiplied out, unless that would give many terms."""
    if _count_terms(expression) > _MOST_TERMS:
        return expression
    return sympy.expand(expression, power_exp=False, log=False)


def _count_terms(expression: Expression) -> float:
    counts = [_count_terms(part) for part in expression.args]
    if expression.is_Add:
        return sum(counts)
    if expression.is_Pow and expression.exp.is_Rational:
        return min(counts[0], 1e6) ** min(max(abs(float(expression.exp)), 1), 20)
    return math.prod(counts)


def most_compact(expression: Expression) -> Expression:
    """The smallest of a few equal forms. Coefficients should be symbols, or SymPy multiplies them back in."""
    forms = [expression, sympy.factor_terms(expression)]
    is_small = size_of(expression) <= _LARGEST_TO_FACTOR and _count_terms(expression) <= _MOST_TERMS
    if is_small and len(expression.free_symbols) <= 10 and expression.is_rational_function():
        forms.append(sympy.factor(expression))
    return min(forms, key=bulk_of)


def bulk_of(expression: Expression) -> tuple[int, int, int]:
    """Of two forms of one size, the one with fewer divisions reads better, then that with fewer names."""
    parts = list(sympy.preorder_traversal(expression))
    divisions = sum(bool(part.is_Pow and part.exp.is_negative) for part in parts)
    return size_of(expression), divisions, sum(part.is_Symbol for part in parts)


def rescaled_sums(expression: Expression) -> Expression:
    """With each sum under a power scaled to its briefest, so that 6*x/(1 + 2*x) becomes 3*x/(x + 0.5)."""
    for power in list(sympy.postorder_traversal(expression)):
        if power.is_Pow and power.base.is_Add and power.exp.is_Rational and len(power.base.args) <= 4:
            forms = [expression.xreplace({power: each}) for each in _rescalings(power)]
            expression = min([expression, *forms], key=bulk_of)
    return expression


def _rescalings(power: Expression) -> Iterator[Expression]:
    terms = [term.as_coeff_Mul() for term in power.base.args]
    numbers = dict.fromkeys([sympy.S.One, *(abs(number) for number, _ in terms if number.is_Float)])
    divisors = dict.fromkeys([sympy.S.One, *(sympy.denom(rest) for _, rest in terms if power.exp.is_Integer)])
    for number, divisor in itertools.product(numbers, divisors):
        scaled = (
            (sympy.sign(own) if abs(own) == number else own / number) * rest * divisor for own, rest in terms
        )
        yield sympy.Add(*scaled) ** power.exp * number**power.exp / divisor**power.exp
