"""The general objectives from their definitions, over all orders, and cases to try them on."""

from itertools import combinations

import numpy as np
import pytest

from naive import all_positions


def judge(rule, edges, weights, positions):
    """The rule's objective for each row of positions."""
    name, _, settings = rule.partition(":")
    given = {k: float(v) for k, v in (s.split("=") for s in settings.split(",") if s)}
    positions = np.atleast_2d(np.array(positions, np.int64))
    ends = np.array(edges, np.int64).reshape(-1, 2)
    one, other, n = positions[:, ends[:, 0]], positions[:, ends[:, 1]], positions.shape[1]
    weights = np.ones(len(ends)) if weights is None else np.array(weights, float)
    lengths = np.abs(one - other).astype(float)
    if name == "cutwidth":
        cuts = [((one <= gap) != (other <= gap)) @ weights for gap in range(n + 1)]
        cost = np.max(cuts, axis=0)
    elif name == "pnorm":
        cost = lengths ** given.get("p", 2) @ weights
    else:
        alpha = {"minla": 1, "bandwidth": 0, "mix": given.get("alpha", 0.5)}[name]
        cost = alpha * (lengths @ weights) + (1 - alpha) * (lengths * weights).max(1, initial=0)
    for first, second in combinations(range(n if "stay" in given else 0), 2):
        cost = cost + given["stay"] * (positions[:, first] > positions[:, second])
    return cost


def assert_optimal(layout, rule, edges, weights):
    """The layout is a proven optimum, and the one that the choice among ties promises."""
    n = len(layout.order)
    costs = judge(rule, edges, weights, all_positions(n))
    least = pytest.approx(costs.min(), rel=1e-11, abs=0)
    case = (rule, edges, weights, layout)
    assert sorted(layout.order) == list(range(n)), case
    assert judge(rule, edges, weights, [layout.positions])[0] == least, case
    assert layout.cost == least, case
    assert layout.optimal, case
    assert layout.lower_bound == layout.cost, case
    if costs[0] == least:
        assert layout.order == list(range(n)), case


def arcs(heads, weights=None):
    """A sentence's edges, and their weights."""
    words = [word for word, head in enumerate(heads) if head]
    edges = [(word, heads[word] - 1) for word in words]
    return edges, None if weights is None else [weights[word] for word in words]


def random_heads(random, n, roots=1):
    words, heads = random.sample(range(n), n), [0] * n
    bushy = random.random() < 0.3
    for rank in range(roots, n):
        heads[words[rank]] = 1 + words[random.randrange(min(rank, 2) if bushy else rank)]
    return heads


def random_edges(random, n):
    density = random.choice((0.15, 0.3, 0.5, 0.9))
    pairs = [pair for pair in combinations(range(n), 2) if random.random() < density]
    return [tuple(random.sample(pair, 2)) for pair in random.sample(pairs, len(pairs))]


def random_weights(random, count):
    """Distinct reals, or tenths whose sums tie but for rounding, or a few values with zeros."""
    draws = (
        lambda: random.uniform(0.01, 5),
        lambda: random.randint(1, 4) / 10,
        lambda: random.choice((0, 0, 1, 1, 3)),
    )
    draw = random.choice(draws)
    return [draw() for _ in range(count)]
