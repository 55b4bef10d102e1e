"""Expression trees as flat prefix sequences of int16 tokens, so that a subtree is a slice."""

from collections.abc import Sequence

from search.compiled import kernel

ADD, SUBTRACT, MULTIPLY, DIVIDE, SIN, COS = range(6)
SYMBOLS = ("+", "-", "*", "/", "sin", "cos")
FIRST_VARIABLE = 16
# The integer k is the token INTEGER_ZERO + k.
INTEGER_ZERO = 2000
FIRST_INTEGER = 1000


@kernel
def arity(token: int) -> int:
    return 2 if token <= DIVIDE else 1 if token < FIRST_VARIABLE else 0


def tree_text(tokens: Sequence[int], names: Sequence[str]) -> str:
    """The fully parenthesised text of a tree, which is also Python source."""
    stack: list[str] = []
    for token in reversed(tokens):
        if token <= DIVIDE:
            stack.append(f"({stack.pop()}{SYMBOLS[token]}{stack.pop()})")
        elif token < FIRST_VARIABLE:
            stack.append(f"{SYMBOLS[token]}({stack.pop()})")
        elif token < FIRST_INTEGER:
            stack.append(names[token - FIRST_VARIABLE])
        else:
            stack.append(str(token - INTEGER_ZERO))
    return stack.pop()


def scaled_text(tree: str, intercept: float, slope: float) -> str:
    """Python source for intercept + slope * tree, with the coefficients at full precision."""
    term = tree if slope == 1 else f"{float(slope)!r}*{tree}"
    return term if intercept == 0 else f"{float(intercept)!r} + {term}"
