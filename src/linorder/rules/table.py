"""The one table of ordering rules, and the syntax that names them."""

from typing import get_args

from linorder.errors import UsageError, unknown_name
from linorder.rules.converters import whole_number
from linorder.rules.definition import Definition, Objective, Parameter, Rule, Shape
from linorder.rules.learned import LEARNED
from linorder.rules.objective_rows import MIX, PNORM, with_general_options
from linorder.rules.side_rows import GRAMMAR, with_side_choices

_COST_NAMES = {"minla": "total length", "cutwidth": "cutwidth", "bandwidth": "longest arc"}
_CLASS_NAMES = {
    "free": "of any order",
    "planar": "without crossings",
    "projective": "without crossings or an arc over the root",
}
_STEPS = Parameter("steps", whole_number, 1000, "swaps to try")


def _baseline(name: str, summary: str, reference: str = "") -> Definition:
    return Definition(name, summary, "", reference, f"baselines:{name}", by_tree=False)


def _random(shape: Shape) -> Definition:
    return Definition(
        f"random-{shape}",
        f"a random order {_CLASS_NAMES[shape]}",
        "exactly uniform",
        "Alemany-Puig and Ferrer-i-Cancho 2022",
        "baselines:random_nested",
        shape=shape,
    )


def _monte_carlo(objective: Objective) -> Definition:
    return Definition(
        f"mc-{objective}",
        f"random swaps that lower the {_COST_NAMES[objective]}",
        "never worse than as written",
        "Bommasani 2020, Algorithm 2",
        "heuristics:monte_carlo",
        objective,
        by_tree=False,
        parameters=(_STEPS,),
    )


def _exact(objective: Objective, shape: Shape, guarantee: str, reference: str) -> Definition:
    free, searched = shape == "free", (objective, shape) == ("bandwidth", "free")
    solver = f"exact:{objective}" if free else f"exact:{objective}_nested"
    row = Definition(
        objective if free else f"{objective}-{shape}",
        f"the least {_COST_NAMES[objective]} {_CLASS_NAMES[shape]}",
        guarantee,
        reference,
        "bandwidth:search" if searched else solver,
        objective,
        shape,
        exact=True,
        graph_solver="bandwidth:search" if searched else None,
    )
    return with_general_options(row) if free else row


_DEFINITIONS = (
    _baseline("identity", "as written"),
    _baseline("reverse", "mirrored"),
    _baseline("original", "as before the reordering that the input records"),
    Definition(
        "random", "a random order", "exactly uniform", "", "baselines:random", by_tree=False
    ),
    _random("planar"),
    _random("projective"),
    Definition(
        "rcm",
        "reverse Cuthill–McKee, for a short longest arc",
        "heuristic",
        "Cuthill and McKee 1969",
        "heuristics:rcm",
        "bandwidth",
        graph_solver="heuristics:rcm",
    ),
    *map(_monte_carlo, get_args(Objective)),
    _exact("minla", "free", "exact, O(n^2.2)", "Shiloach 1979"),
    _exact("minla", "planar", "exact, O(n)", "Hochberg and Stallmann 2003"),
    with_side_choices(_exact("minla", "projective", "exact, O(n)", "Gildea and Temperley 2007")),
    _exact("cutwidth", "free", "exact, polynomial", "after Yannakakis 1985"),
    _exact("cutwidth", "planar", "exact, O(n)", "Yannakakis 1985"),
    with_side_choices(_exact("cutwidth", "projective", "exact, O(n)", "Yannakakis 1985")),
    _exact("bandwidth", "free", "exact if the budget suffices", "docs/algorithms.md"),
    _exact("bandwidth", "planar", "exact, polynomial", "docs/algorithms.md"),
    _exact("bandwidth", "projective", "exact, O(n² log n)", "docs/algorithms.md"),
    with_general_options(PNORM),
    with_general_options(MIX),
    GRAMMAR,
    LEARNED,
)
RULES = {definition.name: definition for definition in _DEFINITIONS}


def parse_rule(text: str | Rule) -> Rule:
    """The rule that ``NAME`` or ``NAME:key=value,key=value`` names.

    >>> parse_rule("mc-minla:steps=50")["steps"]
    50
    """
    if isinstance(text, Rule):
        return text
    name, colon, settings = str(text).partition(":")
    if name.strip() not in RULES:
        raise unknown_name("rule", name, RULES)
    definition = RULES[name.strip()]
    parameters = {parameter.name: parameter for parameter in definition.parameters}
    given = {}
    for setting in _split(settings, parameters) if colon else ():
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise UsageError(f"rule {text!r}: write each parameter as key=value, not {setting!r}")
        if key not in parameters:
            raise unknown_name(f"{definition.name} parameter", key, parameters)
        if key in given:
            raise UsageError(f"rule {text!r}: {key} is given twice")
        try:
            given[key] = parameters[key].convert(value)
        except ValueError as wanted:
            raise UsageError(f"rule {text!r}: {key} must be {wanted}, not {value!r}") from None
    rule = Rule(definition, {key: given[key] for key in parameters if key in given})
    if rule.definition.check:
        try:
            rule.definition.check(rule)
        except ValueError as conflict:
            raise UsageError(f"rule {text!r}: {conflict}") from None
    return rule


def _split(settings: str, parameters: dict[str, Parameter]) -> list[str]:
    """Commas part the settings, but for those within a file's path."""
    found: list[str] = []
    in_path = False
    for piece in settings.split(","):
        key, equals, value = (part.strip() for part in piece.partition("="))
        more_path = key not in parameters and (not equals or "/" in piece or "\\" in piece)
        if in_path and more_path and (key or value):
            found[-1] += f",{piece}"
        else:
            found.append(piece)
            in_path = key in parameters and parameters[key].is_file
    return found
