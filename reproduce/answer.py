"""The page's opening. Each claim follows from finished runs, whichever way they fall."""

from collections import Counter
from collections.abc import Sequence

from linorder.experiments.summary import Row
from reproduce.evidence import Evidence, Experiment, find
from reproduce.pooling import Pooled
from reproduce.wording import data_sets, gap, listed, percent, span


def answer(evidence: Evidence, pooled: Pooled) -> list[str]:
    """Paragraphs: the answer, the single comparisons, and what the runs could have detected."""
    thesis = evidence.thesis
    counts = (
        _count(thesis, "on single data sets"),
        _count(evidence.roberta, "under RoBERTa"),
        _count(evidence.probes, "where it should matter most"),
    )
    paragraphs = (
        [_verdict(thesis, pooled), _scrambling(pooled)],
        counts,
        [_sensitivity(thesis, pooled), _control(evidence.control)],
    )
    return [text for parts in paragraphs if (text := " ".join(filter(None, parts)))]


def _verdict(thesis: Experiment, pooled: Pooled) -> str:
    if not pooled.data_sets:
        return (
            f"**Not known yet.** In the main experiment {thesis.progress}, and no data set has all "
            "the seeds of both the written order and the optimal one."
        )
    row = pooled.rows["minla"]
    if not row["significant"]:
        verdict = "Not measurably."
    else:
        verdict = "Yes." if row["difference"] > 0 else "No, it does harm."
    if len(pooled.data_sets) < len(thesis.values("dataset")):
        verdict = f"Not settled: {thesis.progress}. So far: {verdict.lower()}"
    where = "On" if len(pooled.data_sets) == 1 else "Averaged over"
    return (
        f"**{verdict}** {where} {data_sets(pooled.data_sets)}, giving an LSTM frozen MiniLM "
        "vectors in the order of least total dependency length (`minla`), instead of as written, "
        f"changes test accuracy by {gap(row, ' points')}."
    )


def _scrambling(pooled: Pooled) -> str:
    row = pooled.rows.get("random")
    return f"A random order changes it by {gap(row)}." if row else ""


def _count(experiment: Experiment, where: str) -> str:
    if not experiment.complete:
        return ""
    tested = _tested(experiment.rows)
    found = Counter(
        (row["order"], "better" if row["difference"] > 0 else "worse")
        for row in tested
        if row["significant"]
    )
    opening = f"Of {len(tested)} comparisons with the written order {where}"
    if not found:
        return f"{opening}, none is significant."
    outcomes = (f"`{order}` is {way} in {count}" for (order, way), count in found.items())
    return f"{opening}, these are significant: {listed(outcomes)}."


def _sensitivity(thesis: Experiment, pooled: Pooled) -> str:
    if not pooled.data_sets:
        return "How small an effect the runs could detect is not known until they are done."
    single = span(row["margin"] for row in _tested(thesis.rows))
    needed = [f"{single} points on one data set"]
    if len(pooled.data_sets) > 1:
        needed.append(f"{percent(pooled.rows['minla']['margin'])} on average")
    return (
        f"To be detected, a difference had to exceed {listed(needed)}. A true effect of just that "
        "size would be missed half the time, so smaller ones may well exist."
    )


def _control(control: Experiment) -> str:
    row = find(_tested(control.rows), order="minla")
    if row is None:
        return "The positive control, which shows whether a benefit can be seen, is not done."
    effect = f"on a generated task that hangs on one long arc, `minla` gives {gap(row, ' points')}"
    if row["significant"] and row["difference"] > 0:
        return f"The method can see a benefit: {effect}."
    return f"The positive control shows no significant benefit, so a null says little: {effect}."


def _tested(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["margin"] is not None]
