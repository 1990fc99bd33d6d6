"""Numbers, lists and tables as Markdown."""

from collections.abc import Iterable, Sequence

from linorder.experiments.summary import Row
from reproduce import printed

NOT_RUN = "–"
PROBES = {
    "Scratch vectors, one-way LSTM": {"encoder": "scratch"},
    "Permuted before MiniLM": {"permute": "before"},
    "Permuted after MiniLM": {"permute": "after", "lstm": "bidirectional"},
}


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def signed(share: float) -> str:
    text = f"{100 * share:+.1f}"
    return "0.0" if float(text) == 0 else text.replace("-", "−")


def gap(row: Row, unit: str = "") -> str:
    """A difference in points, and its interval."""
    low, high = signed(row["difference_low"]), signed(row["difference_high"])
    return f"{signed(row['difference'])}{unit} ({low} to {high})"


def span(shares: Iterable[float]) -> str:
    """The least and the greatest, in points."""
    ordered = sorted(shares)
    return " to ".join(dict.fromkeys(map(percent, (ordered[0], ordered[-1]))))


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def data_sets(names: Iterable[str]) -> str:
    return listed(printed.DATA_SETS[name] for name in names)


def above(ours: str, theirs: str) -> str:
    """A cell with our figure, and below it the printed one."""
    return f"{ours}<br>*{theirs}*"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """All but the first ``labels`` columns are set flush right."""
    rule = ["---"] * labels + ["--:"] * (len(headings) - labels)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))
