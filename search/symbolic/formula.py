"""Formulas as whitelisted syntax trees. Text is never run as code."""

import ast
from collections.abc import Mapping

import numpy as np

from search.errors import LonscapeError

_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
FUNCTIONS = {
    name: getattr(np, name)
    for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "arcsin", "arccos")
}


def evaluate(formula: str, values: Mapping[str, np.ndarray]) -> np.ndarray:
    """The formula's value on every row. Stored expressions are formulas too."""

    def value(node: ast.expr) -> np.ndarray:
        match node:
            case ast.Constant(int() | float() as number):
                return np.asarray(float(number))
            case ast.Name(name) if name in values:
                return np.asarray(values[name])
            case ast.Name("pi"):
                return np.asarray(np.pi)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](value(left), value(right))
            case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
                return FUNCTIONS[name](value(argument))
        raise LonscapeError(f"A formula cannot contain {ast.unparse(node)}.")

    with np.errstate(all="ignore"):
        return value(ast.parse(formula, mode="eval").body)
