"""The search for the outline, where one pattern at a time would stay with a bad start."""

import numpy as np
import pytest

from lingpy_em.history.change.inventory import Inventory
from lingpy_em.history.change.placement import Costs, placed

INVENTORY = Inventory("pftθkx")


def roots(patterns, series=((-1, -1), (-1, -1))):
    """A pattern has the sounds of two sisters, and the nats against each of these at the root."""
    count = len(patterns)
    tried = np.array([[INVENTORY.numbers[x] for x in own] for own, _ in patterns], np.int32)
    at_nodes = np.array([[against, [0, 99], [99, 0]] for _, against in patterns], float)
    is_same = (tried[:, None, 0] == tried[:, 0]) & ~np.eye(count, dtype=bool)
    costs = Costs(
        tried=tried,
        at_nodes=at_nodes,
        shift_costs=np.ones((count, 2, 2)),
        series=np.tile(series, (count, 1, 1)),
        splits=np.where(is_same, 2, -1).astype(np.float32),
        partners=np.full(count, -1),
        breakings=np.zeros(count),
        passing=np.full((count, 3), 10),
        parents=np.array([-1, 0, 0]),
        prices=np.full(3, 7.0),
        rarities=np.full(3, 2.5),
        free=np.zeros((0, 4), np.int64),
    )
    return "".join(INVENTORY.sounds[x] for x in placed(costs)[:, 0])


@pytest.mark.parametrize(("against_f", "expected"), [(5, "fff"), (7, "ppp")])
def test_a_shared_change_is_turned_round_if_its_patterns_gain_together(against_f, expected):
    assert roots([("pf", [0, against_f]), ("pf", [3, 0]), ("pf", [3, 0])]) == expected


@pytest.mark.parametrize(
    ("series", "expected"), [([[-1, -1], [-1, -1]], "fθk"), ([[-1, 0], [1, -1]], "ptk")]
)
def test_the_shifts_of_a_series_run_the_same_way(series, expected):
    assert roots([("pf", [1, 0]), ("tθ", [1, 0]), ("kx", [0, 3])], series) == expected
