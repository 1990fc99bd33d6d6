"""Options that many functions take, so that each is checked, and refused, in one way."""

from numbers import Integral

from linorder.errors import UsageError, unknown_name

FORESTS = ("separate", "identity")
SENTENCES = ("line", "auto", "split")


def check_forests(forests: str) -> None:
    if forests not in FORESTS:
        raise unknown_name("value of forests", forests, FORESTS)


def check_sentences(sentences: str) -> None:
    if sentences not in SENTENCES:
        raise unknown_name("value of sentences", sentences, SENTENCES)


def checked_whole(name: str, value: object, least: int, most: int) -> int:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise UsageError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def checked_seed(seed: object) -> int:
    return checked_whole("seed", seed, 0, 2**63 - 1)
