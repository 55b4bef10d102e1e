"""What can be rebuilt from the properties of a stored symbolic landscape."""

from dataclasses import replace

from search.network.model import Properties
from search.symbolic.equation import Equation
from search.symbolic.problem import stored_variables


def stored_equation(stored: Properties) -> Equation | None:
    """None for measurements."""
    if "formula" not in stored or "range_lows" not in stored:
        return None
    *variables, target = stored_variables(stored)
    ranges = tuple(zip(stored["range_lows"], stored["range_highs"], strict=True))
    formula = stored["formula"].partition(" = ")[2]
    return Equation(stored["problem"], stored.get("title", ""), formula, tuple(variables), ranges, target)


def best_as_law(stored: Properties) -> Properties:
    """The `law` properties of a landscape that stores none, simplified if its rows can be drawn again."""
    best, error = stored["best_expression"], {"law_error": stored.get("best_fitness")}
    equation = stored_equation(stored)
    if equation is None:
        return {"law": f"{stored['columns'][-1]} = {best}"} | error
    from search.symbolic.display import display  # SymPy is slow to import

    problem = equation.sample(rows=stored["rows"], seed=stored.get("seed", 0))
    shown = display(best, replace(problem, free_units=stored["free_units"]))
    return {"law": shown.text, "law_latex": shown.latex} | error
