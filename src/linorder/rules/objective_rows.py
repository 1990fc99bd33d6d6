"""The parameters and rows of the general objectives."""

from dataclasses import replace

from linorder.rules.converters import number, number_in, path, whole_number
from linorder.rules.definition import Definition, Parameter, Rule, Terms

_SOLVER = "objectives:search"
_POSITIVE = number("a finite number above 0", lambda value: value > 0)


def _own_cost(rule: Rule) -> Terms:
    return Terms(**{str(rule.definition.objective): 1})


def _pnorm(rule: Rule) -> Terms:
    return Terms(minla=1, power=rule["p"])


def _mix(rule: Rule) -> Terms:
    return Terms(minla=rule["alpha"], bandwidth=1 - rule["alpha"])


def with_general_options(row: Definition) -> Definition:
    """The row with ``weights=``, ``stay=`` and ``budget=``, and a solver for any graph."""
    searched = {"solver": _SOLVER, "graph_solver": _SOLVER, "terms": row.terms or _own_cost}
    options = (
        Parameter(
            *("weights", path, None, "a file with a weight for each relation"),
            is_file=True,
            changes={**searched, "needs": ("relations",)},
        ),
        Parameter(
            *("stay", number_in(0, 1e200), 0, "the price of each pair of words that changes order"),
            changes={**searched, "by_tree": False},
        ),
        Parameter("budget", whole_number, 1_000_000, "search steps for each tree"),
    )
    parameters = (*row.parameters, *options)
    return replace(row, parameters=parameters, graph_solver=row.graph_solver or _SOLVER)


PNORM = Definition(
    "pnorm",
    "the least sum of arc lengths to the power p",
    "exact if the budget suffices",
    "Bommasani 2020, eq. 4.10",
    _SOLVER,
    "pnorm",
    exact=True,
    parameters=(Parameter("p", _POSITIVE, 2, "the power"),),
    terms=_pnorm,
)
MIX = Definition(
    "mix",
    "the least alpha·total length + (1 − alpha)·longest arc",
    "exact if the budget suffices",
    "Bommasani and Cardie 2019, eq. 4",
    _SOLVER,
    "mix",
    exact=True,
    by_tree=False,  # the trees share one longest arc; the solver lays them apart itself
    parameters=(Parameter("alpha", number_in(0, 1), 0.5, "the share of total length"),),
    terms=_mix,
)
