"""From the text of a rule's parameter to its value. A ValueError says what the value must be."""

import math
import os
from collections.abc import Callable


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 10**15):
        raise ValueError("a whole number from 0 to 10^15")
    return int(text)


def number(wanted: str, valid: Callable[[float], bool]) -> Callable[[str], float]:
    """A whole value stays whole, so that the rule is named ``p=2`` however that was typed."""

    def convert(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and valid(value)):
            raise ValueError(wanted)
        return int(value) if value.is_integer() and value < 1e15 else value

    return convert


def number_in(least: float, most: float) -> Callable[[str], float]:
    wanted = f"a number from {least:g} to {most:g}".replace("e+", "e")
    return number(wanted, lambda value: least <= value <= most)


def one_of(values: tuple[str, ...]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text not in values:
            raise ValueError(f"one of {', '.join(values)}")
        return text

    return convert


def path(text: str) -> str:
    """A shell leaves the ``~`` of ``file=~/x`` as it is."""
    if not text:
        raise ValueError("the path of a file")
    return os.path.expanduser(text)  # noqa: PTH111 (a Path would respell it)
