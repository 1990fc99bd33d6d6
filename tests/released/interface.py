"""All that a program may rely on, as lines of text. A later release may only add lines."""

import inspect
import re
from dataclasses import fields
from pathlib import Path

import typer

import linorder
from linorder import learning
from linorder.cli.main import app
from linorder.formats.options import ReadOptions
from linorder.rules.table import RULES

REFERENCE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")


def interface():
    return sorted({*_commands(), *_rules(), *_python()})


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"linorder {name}"
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        yield from (f"linorder {name}: argument {n}" for n, _ in enumerate(arguments, 1))
        for option in command.params:
            if option not in arguments:
                flags = (*option.opts, *option.secondary_opts)
                yield from (f"linorder {name} {flag} = {option.default}" for flag in flags)


def _rules():
    for name, rule in RULES.items():
        yield f"rule {name}"
        yield from (f"rule {name}:{parameter.name}" for parameter in rule.parameters)


def _python():
    yield from (f"reading option {one.name} = {one.default!r}" for one in fields(ReadOptions))
    for module in (linorder, learning):
        for name in module.__all__:
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))


def _documented(kind):
    """The names in a class's row of the reference."""
    rows = re.findall(rf"^\|[^|]*\b{kind.__name__}`[^|]*\|(.*)", REFERENCE, re.MULTILINE)
    return set(re.findall(r"`(\w+)", " ".join(rows)))


def _described(name, value):
    yield name
    if inspect.isclass(value):
        for member in {*vars(value), *inspect.get_annotations(value)} & _documented(value):
            yield from _described(f"{name}.{member}", getattr(value, member, None))
    elif callable(value):
        for place, one in enumerate(inspect.signature(value).parameters.values(), 1):
            default = "" if one.default is one.empty else f" = {one.default!r}"
            where = "" if one.kind is one.KEYWORD_ONLY else f"{place}: "
            yield f"{name}({where}{one.name}{default})"
