"""The row of `grammar`, and the parameters with which the projective optima choose sides."""

from dataclasses import replace

from linorder.rules.converters import one_of, path, whole_number
from linorder.rules.definition import Definition, Parameter, Rule

_TIES = ("written", "head-first", "head-last", "grammar", "random")
_SIDES = ("written", "head-first", "head-last")


_FILE = (
    Parameter("file", path, None, "a grammar file", is_file=True),
    Parameter("language", str, None, "the Language to take from a file of many grammars"),
    Parameter("id", str, None, "the FileName to take from a file of many grammars"),
)
_FILE_NAMES = {parameter.name for parameter in _FILE}


def _check_grammar(rule: Rule) -> None:
    if "file" in rule.given and "seed" in rule.given:
        raise ValueError("give either file or seed, not both")
    if "file" not in rule.given and _FILE_NAMES & set(rule.given):
        raise ValueError("language and id choose within a grammar file, so give file too")


def _check_choice(rule: Rule) -> None:
    given = [name for name in rule.given if name not in _FILE_NAMES]
    if len(given) > 1:
        raise ValueError(f"{' and '.join(given)} cannot be combined")
    if rule["ties"] == "grammar" and "file" not in rule.given:
        raise ValueError("ties=grammar needs a grammar: add file=FILE")
    if rule["ties"] != "grammar" and _FILE_NAMES & set(rule.given):
        raise ValueError("file, language and id go with ties=grammar")


GRAMMAR = Definition(
    "grammar",
    "a fixed side and distance from the head for each relation",
    "",
    "Hahn, Jurafsky and Futrell 2020",
    "sides:grammar",
    shape="projective",
    parameters=(
        *_FILE,
        Parameter("seed", whole_number, None, "draw a grammar; without file or seed, --seed does"),
    ),
    needs=("relations",),
    check=_check_grammar,
)


def with_side_choices(row: Definition) -> Definition:
    """The projective optimum of total length or cutwidth, with ``ties`` and perhaps ``sides``."""
    checked = {"check": _check_choice}
    own = {**checked, "breaks_ties": True}
    ties = Parameter(
        "ties",
        one_of(_TIES),
        None,
        f"which optimum: {', '.join(_TIES)}",
        changes={**own, "solver": f"sides:{row.objective}_ties"},
        changes_by_value={"written": {"breaks_ties": False}, "grammar": {"needs": ("relations",)}},
    )
    sides = Parameter(
        "sides",
        one_of(_SIDES),
        None,
        f"fix every dependent's side: {', '.join(_SIDES)}",
        changes={**own, "solver": "sides:fixed_sides"},
    )
    files = (replace(parameter, changes=checked) for parameter in _FILE)
    added = (ties, *files, sides) if row.objective == "minla" else (ties, *files)
    return replace(row, parameters=(*row.parameters, *added))
