"""Formulas as whitelisted syntax trees. Text is never run as code."""

import ast
import keyword
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from search.errors import LonscapeError, require

MAX_FORMULA_LENGTH = 2_000
MAX_NESTING = 50  # of brackets
_MAX_DEPTH = 200  # of the syntax tree, where each term of a sum is a level

_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
FUNCTIONS = {
    name: getattr(np, name)
    for names in (
        ("sqrt", "cbrt", "abs", "exp", "expm1", "log", "log1p", "log2", "log10"),
        ("sin", "cos", "tan", "arcsin", "arccos", "arctan"),
        ("sinh", "cosh", "tanh", "arcsinh", "arccosh", "arctanh"),
    )
    for name in names
}
_FUNCTION_SPELLINGS = (
    {name: name for name in FUNCTIONS}
    | {name.replace("arc", "a"): name for name in FUNCTIONS}
    | {"ln": "log", "√": "sqrt"}
)
_NUMBERS = dict.fromkeys(("pi", "Pi", "PI", "π", "np.pi", "numpy.pi", "math.pi"), "pi") | {"e": "exp(1)"}
_SIGNS = {sign: sign for sign in ("+", "-", "*", "/", "**", "(", ")")} | {
    "^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/",
    "[": "(", "]": ")", "{": "(", "}": ")",
}  # fmt: skip
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"[^\W{_SUPERSCRIPTS}]"


@dataclass(frozen=True)
class Formula:
    text: str  # as the user wrote it
    source: str  # as Python, over identifiers
    tree: ast.expr
    _places: Mapping[int, int]  # where a token starts or ends: from bytes of the source to the text

    def quote(self, node: ast.expr) -> str:
        """A part of the formula in the user's own spelling."""
        start, end = self._places.get(node.col_offset), self._places.get(node.end_col_offset or 0)
        return ast.unparse(node) if start is None or end is None else self.text[start:end]


def identifiers(labels: Sequence[str]) -> list[str]:
    """A distinct Python name for each label, hiding no function. A label that will do is kept."""
    reserved = {*FUNCTIONS, *keyword.kwlist, "pi", "__debug__"}
    taken = reserved | set(labels)
    names = []
    for label in labels:
        name = unicodedata.normalize("NFKC", label)
        if not name.isidentifier():
            name = "".join(sign if f"_{sign}".isidentifier() else " " for sign in name)
            name = "_".join(name.split()) or "x"
            name = name if name.isidentifier() else f"x_{name}"
        while name in taken and (name != label or name in reserved):
            name += "_"
        taken.add(name)
        names.append(name)
    return names


def names_in(text: str, labels: Sequence[str] = ()) -> list[str]:
    """The variables that a formula mentions, in order."""
    found = [match[0] for match in _tokens(text, labels) if match.lastgroup in ("label", "word")]
    return [name for name in dict.fromkeys(found) if name in labels or name not in _NUMBERS]


def parse_formula(text: str, names: Mapping[str, str]) -> Formula:
    """Check a user's formula against the whitelist. `names` gives the identifier of each variable's label."""
    source, places, depth, after_value = b"", {}, 0, False
    for match in _tokens(text, list(names)):
        if match.lastgroup == "space":
            source += b" " if source else b""
            places[len(source)] = match.end()
            continue
        piece = _translate(match, names)
        starts_value = match.lastgroup != "power" and (match.lastgroup != "sign" or piece == "(")
        require(
            not (after_value and starts_value),
            f"An operator is missing before {text[match.start() :][:20]!r}. Write * for a product.",
        )
        after_value = match.lastgroup not in ("sign", "function") or piece == ")"
        depth += (piece == "(") - (piece == ")")
        require(
            depth <= MAX_NESTING,
            f"The formula nests more than {MAX_NESTING} brackets, the limit. Simplify it.",
        )
        require(depth >= 0, "The formula closes a bracket that was never opened. Match the brackets.")
        places[len(source)] = match.start()
        source += piece.encode()
        places[len(source)] = match.end()
    require(depth == 0, "The formula opens a bracket that is never closed. Match the brackets.")
    too_deep = f"The formula chains or nests more than {_MAX_DEPTH} operations, the limit. Simplify it."
    try:
        formula = Formula(text, source.decode().rstrip(), ast.parse(source, mode="eval").body, places)
    except SyntaxError:
        raise LonscapeError(
            f"In {text.strip()[:80]!r}, an operator lacks a value. Complete the formula."
        ) from None
    except (RecursionError, MemoryError):
        raise LonscapeError(too_deep) from None
    level = [formula.tree]
    for _ in range(_MAX_DEPTH):
        level = [operand for node in level for operand in operands(node)]
    require(not level, too_deep)
    return formula


def _tokens(text: str, labels: Sequence[str]) -> Iterator[re.Match[str]]:
    require(
        len(text) <= MAX_FORMULA_LENGTH,
        f"The formula is longer than {MAX_FORMULA_LENGTH:,} characters, the limit. Shorten it.",
    )
    declared = "|".join(map(re.escape, sorted(labels, key=len, reverse=True))) or "(?!)"
    return re.finditer(
        rf"(?P<space>\s+)|(?P<label>(?:{declared})(?!{_LETTER}|\s*\())"
        r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
        rf"|(?P<power>⁻?[{_SUPERSCRIPTS}]+)|(?P<function>(?:(?:np|numpy|math)\.)?(?:{_LETTER}+|√)(?=\s*\())"
        rf"|(?P<word>(?:(?:np|numpy|math)\.)?{_LETTER}+)|(?P<sign>\*\*|.)",
        text,
    )


def _translate(match: re.Match[str], names: Mapping[str, str]) -> str:
    token = match[0]
    match match.lastgroup:
        case "label":
            return names[token]
        case "number":
            require(
                math.isfinite(float(token)), f"The number {token[:30]} is too large. Rescale the formula."
            )
            return str(int(token)) if token.isdigit() else token
        case "power":
            return f"**{int(unicodedata.normalize('NFKC', token).replace('−', '-')[:9])}"
        case "function":
            function = _FUNCTION_SPELLINGS.get(token.rpartition(".")[2].lower())
            if function:
                return function
            require(
                token not in {*names, *_NUMBERS},
                f"An operator is missing after {token}. Write * for a product.",
            )
            raise LonscapeError(f"{token} is not a known function. Use one of {', '.join(FUNCTIONS)}.")
        case "word":
            require(
                token not in _FUNCTION_SPELLINGS, f"The function {token} needs brackets, as in {token}(x)."
            )
            require(not token[0].isnumeric(), f"A formula cannot contain {token[0]!r}. Write it with digits.")
            require(
                token in _NUMBERS,
                f'The formula uses {token}, which is not declared. Declare it, as in "{token} [m] 1..5", '
                "add it with --constant, or write * if it is a product.",
            )
            return _NUMBERS[token]
    require(token != "√", "The function √ needs brackets, as in √(x).")
    require(
        token in _SIGNS,
        f"A formula cannot contain {token!r}. Use numbers with a decimal point, variables, + - * / ^, "
        "brackets and functions of one value.",
    )
    return _SIGNS[token]


def operands(node: ast.expr) -> list[ast.expr]:
    """The parts of a node. This is the whitelist: any other kind of node is an error."""
    match node:
        case ast.Constant(int() | float()) | ast.Name():
            return []
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            return [operand]
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return [left, right]
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            return [argument]
    raise LonscapeError(
        f"A formula cannot contain {ast.unparse(node)[:80]}. Use + - * / ^ and functions of one value."
    )


def value_of(node: ast.expr, values: Mapping[str, np.ndarray]) -> np.ndarray:
    parts = [value_of(operand, values) for operand in operands(node)]
    with np.errstate(all="ignore"):
        match node:
            case ast.Constant(int() | float() as number):
                return np.asarray(float(number))
            case ast.Name(name):
                require(name in values or name == "pi", f"The formula uses {name}, which has no values.")
                return np.asarray(values.get(name, np.pi), dtype=float)
            case ast.BinOp(_, operator, _):
                return _OPERATORS[type(operator)](*parts)
            case ast.Call(ast.Name(name)):
                return FUNCTIONS[name](*parts)
            case ast.UnaryOp(ast.USub()):
                return -parts[0]
    return parts[0]


def evaluate(formula: str, values: Mapping[str, np.ndarray]) -> np.ndarray:
    """The value on every row of Python source, such as a stored expression. `values` may be a dataset."""
    result = value_of(ast.parse(formula, mode="eval").body, values)
    return result if result.ndim or not len(values) else np.full(np.shape(values[next(iter(values))]), result)
