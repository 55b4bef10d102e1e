"""Works out a formula's unit, and refuses one whose units do not agree."""

import ast
import math
from collections.abc import Mapping
from fractions import Fraction

from search.errors import LonscapeError
from search.symbolic.formula import Formula, operands, value_of
from search.symbolic.units import DIMENSIONLESS, MAX_UNIT_EXPONENT, Signature, combine, unit_text

_ROOTS = {"sqrt": Fraction(1, 2), "cbrt": Fraction(1, 3), "abs": Fraction(1)}


def describe_unit(signature: Signature) -> str:
    return (
        "is a pure number (unit 1, dimensionless)"
        if signature == DIMENSIONLESS
        else f"is in {unit_text(signature)}"
    )


def formula_signature(formula: Formula, signatures: Mapping[str, Signature]) -> Signature:
    """The signature of the formula's value, given those of its variables by identifier."""

    def disagreement(node: ast.expr, cause: str, remedy: str) -> LonscapeError:
        return LonscapeError(f"The units do not agree in {formula.quote(node)}: {cause}. {remedy}")

    def require_pure(node: ast.expr, part: ast.expr, found: Signature, role: str) -> None:
        if found != DIMENSIONLESS:
            cause = f"{role} must be a pure number, but {formula.quote(part)} {describe_unit(found)}"
            raise disagreement(node, cause, "Divide it by a variable or constant with that unit.")

    def power(node: ast.BinOp, base: Signature) -> Signature:
        varies = any(isinstance(part, ast.Name) and part.id in signatures for part in ast.walk(node.right))
        if varies or base == DIMENSIONLESS:
            require_pure(node, node.left, base, "the base of a variable power")
            return DIMENSIONLESS
        exponent = float(value_of(node.right, {}))
        if not math.isfinite(exponent) or abs(exponent) * max(map(abs, base)) > MAX_UNIT_EXPONENT:
            raise disagreement(node, f"a unit's exponent is at most {MAX_UNIT_EXPONENT}", "Lower the power.")
        return combine([(base, Fraction(exponent).limit_denominator(10_000))])

    def signature(node: ast.expr) -> Signature:
        parts = [signature(operand) for operand in operands(node)]
        match node:
            case ast.Name(name):
                return signatures.get(name, DIMENSIONLESS)
            case ast.BinOp(left, ast.Add() | ast.Sub(), right) if parts[0] != parts[1]:
                cause = " but ".join(
                    f"{formula.quote(side)} {describe_unit(part)}"
                    for side, part in zip((left, right), parts, strict=True)
                )
                raise disagreement(
                    node, cause, "Correct the term or the units; a number with a unit is a constant."
                )
            case ast.BinOp(_, ast.Mult() | ast.Div() as operator, _):
                return combine([(parts[0], 1), (parts[1], 1 if isinstance(operator, ast.Mult) else -1)])
            case ast.BinOp(_, ast.Pow(), exponent):
                require_pure(node, exponent, parts[1], "an exponent")
                return power(node, parts[0])
            case ast.Call(ast.Name(name)) if name in _ROOTS:
                return combine([(parts[0], _ROOTS[name])])
            case ast.Call(ast.Name(name), [argument]):
                require_pure(node, argument, parts[0], f"the argument of {name}")
        return parts[0] if parts else DIMENSIONLESS

    return signature(formula.tree)
