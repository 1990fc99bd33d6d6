"""A summary's two plots, with a panel for each condition. They compute no statistic."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from math import ceil

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from linorder.experiments.inference import ALPHA
from linorder.experiments.summary import Arm, Row, Summary
from linorder.figures import colours
from linorder.figures.fonts import DEFAULT, Fonts, plain_matplotlib
from linorder.figures.text import visible

MOST_PANELS = 36
_ACROSS, _PANEL_INCHES = 3, 3.6
_TITLE_LETTERS = 36
_STYLE = {f"axes.spines.{side}": False for side in ("top", "right")} | {
    "grid.color": colours.GRID,
    "legend.frameon": False,
}


def difference_plot(summary: Summary, keys: Sequence[str]) -> Figure:
    """Each rule's difference from the baseline, with its interval. All panels have one scale."""
    orders, rows = _orders(summary), iter(summary.rows())
    with _panels(summary, keys, 0.7 + 0.27 * len(orders), shared=True) as (figure, panels):
        for axes, arms in zip(panels, summary.conditions, strict=False):
            axes.axvline(0, color=colours.ARC, linewidth=0.9)
            axes.grid(axis="x")
            for row in islice(rows, len(arms)):
                _mark(axes, orders.index(row["order"]), row)
            axes.set_yticks(range(len(orders)), [visible(order) for order in orders])
            axes.set_ylim(len(orders) - 0.4, -0.6)
            axes.tick_params(axis="x", labelbottom=True)
        label = (
            f"Test accuracy less that of {visible(summary.plan.baseline)}, in points\n"
            f"Corrected {1 - ALPHA:.0%} intervals; filled marks are significant"
        )
        figure.supxlabel(label, fontsize=10)
    return figure


def _mark(axes: Axes, place: int, row: Row) -> None:
    if row["order"] == row["baseline"]:
        axes.plot(0, place, "|", color=colours.INK, markersize=9)
    elif row["difference"] is not None:
        if row["margin"] is not None:
            ends = 100 * row["difference_low"], 100 * row["difference_high"]
            axes.hlines(place, *ends, color=colours.OBSERVED, linewidth=1.6)
        face = colours.OBSERVED if row["significant"] else colours.PAPER
        axes.plot(100 * row["difference"], place, "o", color=colours.OBSERVED, markerfacecolor=face)


def epoch_plot(summary: Summary, keys: Sequence[str]) -> Figure:
    """Mean validation accuracy after each epoch."""
    orders = _orders(summary)
    lines: dict[str, Line2D] = {}
    with _panels(summary, keys, 2.9, shared=False, beside=1.9) as (figure, panels):
        for axes, arms in zip(panels, summary.conditions, strict=False):
            for arm in arms:
                order, means = arm.labels["order"], arm.curve("validation_accuracy").mean(axis=0)
                place = orders.index(order)
                colour = colormaps["tab10"](place % 10)
                [lines[order]] = axes.plot(
                    range(1, len(means) + 1),
                    100 * means,
                    color=colours.INK if order == summary.plan.baseline else colour,
                    marker="os^Dv<>"[place % 7],
                    markersize=3.5,
                    linewidth=1.2,
                )
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
            axes.grid(axis="y")
        figure.supxlabel("Epoch", fontsize=10)
        figure.supylabel("Validation accuracy, %", fontsize=10)
        figure.legend(lines.values(), map(visible, lines), loc="outside right upper")
    return figure


def _orders(summary: Summary) -> list[str]:
    return list(dict.fromkeys(arm.labels["order"] for arms in summary.conditions for arm in arms))


@contextmanager
def _panels(
    summary: Summary, keys: Sequence[str], height: float, shared: bool, beside: float = 1.4
) -> Iterator[tuple[Figure, list[Axes]]]:
    titles = [_title(arms[0], keys) for arms in summary.conditions[:MOST_PANELS]]
    across = min(len(titles), _ACROSS if len(titles) != 4 else 2)
    down = ceil(len(titles) / across)
    text = "".join(titles + _orders(summary))
    family = {"font.family": [DEFAULT, *Fonts([visible(text)]).families(visible(text))]}
    height += 0.17 * max(title.count("\n") for title in titles)
    with plain_matplotlib(_STYLE | family):
        figure = Figure(
            (across * _PANEL_INCHES + beside, down * height + 0.6), layout="constrained"
        )
        table = figure.subplots(down, across, sharex=shared, sharey=shared, squeeze=False)
        panels = list(table.flat)
        for axes, title in zip(panels, titles, strict=False):
            axes.set_title(title, loc="left", fontsize=10)
        for spare in panels[len(titles) :]:
            spare.remove()
        if len(summary.conditions) > MOST_PANELS:
            figure.suptitle(f"The first {MOST_PANELS} of {len(summary.conditions)} conditions")
        yield figure, panels[: len(titles)]


def _title(arm: Arm, keys: Sequence[str]) -> str:
    others = (f"{key}={arm.labels[key]}" for key in keys[1:] if arm.labels[key] is not None)
    return textwrap.fill(visible(", ".join([arm.labels["dataset"], *others])), _TITLE_LETTERS)
