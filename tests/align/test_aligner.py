import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_em.align.multiple import Aligner, Batch, CognateForms
from lingpy_em.align.scores import INNER_GAP, POSITIONS
from lingpy_em.align.search import AT_EDGE, COLUMN, SYMBOL, align_sets
from lingpy_em.align.sets import align_forms
from lingpy_em.phonetics.form import AlignedForm
from testbed.alignments import column_score, expert_alignments, forms_of

SEGMENTS = ["p", "t", "kʰ", "j", "n̩", "a", "á/a", "iː", "⁵⁵", "+", "☃"]
FORM = st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=6).map(tuple)
SHORT = FORM.map(lambda form: form[:4])
SETS = st.lists(st.lists(FORM, min_size=1, max_size=7), min_size=1, max_size=4)


def align(*sets):
    return list(align_forms([CognateForms(forms) for forms in sets]))


def given_row(text):
    cells = text.split()
    return AlignedForm.of({j: x for j, x in enumerate(cells) if x != "-"}, len(cells))


def sum_of_pairs(forms, columns, by_sound, by_position):
    """By the definition: each two forms, column by column."""
    rows = []
    for first, stop in zip(forms.form_starts, forms.form_starts[1:], strict=False):
        rows.append([])
        for j in range(max(columns) + 1):
            i = next((i for i in range(first, stop) if columns[i] >= j), None)
            if i is not None and columns[i] == j:
                rows[-1].append(divmod(forms.segments[i, SYMBOL], POSITIONS))
            else:
                rows[-1].append((-1, INNER_GAP + (1 if i is None else forms.segments[i, AT_EDGE])))
    total = 0
    for a, b in combinations(range(len(rows)), 2):
        for cells in zip(rows[a], rows[b], strict=True):
            (x, p), (y, q) = sorted(cells, reverse=True)
            if x >= 0:
                total += forms.weights[a] * forms.weights[b] * (by_sound[x, y] + by_position[p, q])
    return total


@given(SHORT, SHORT, SHORT, st.integers(0, 99))
def test_a_form_joins_a_block_as_brute_force_would_have_it(a, b, free, seed):
    width = max(len(a), len(b))
    block = [
        AlignedForm.of(dict(enumerate(a)), width),
        AlignedForm.of(dict(enumerate(b, width - len(b))), width),
    ]
    batch, rng = Batch([CognateForms([*block, free, free])]), np.random.default_rng(seed)
    by_sound = rng.normal(size=(len(batch.sounds) + 1,) * 2)
    by_sound += by_sound.T
    by_position = rng.normal(size=(POSITIONS, POSITIONS + 2))
    by_position[:, :POSITIONS] += by_position[:, :POSITIONS].T.copy()
    forms = batch.forms
    in_block = forms.segments[: forms.form_starts[-2], COLUMN]

    def merit(columns):
        """Without what the block's two forms give each other, which no join can change."""
        alone = forms._replace(weights=np.append(forms.weights[:-1], 0))
        scores = columns, by_sound, by_position
        return sum_of_pairs(forms, *scores) - sum_of_pairs(alone, *scores)

    best = max(
        merit([*np.array(theirs)[in_block], *own])
        for size in range(1, width + len(free) + 1)
        for theirs, own in product(*(combinations(range(size), n) for n in (width, len(free))))
        if len({*theirs, *own}) == size
    )
    found = forms._replace(segments=forms.segments.copy())
    align_sets(found, by_sound, by_position)
    assert merit(found.segments[:, COLUMN]) == pytest.approx(best)


@given(SETS)
def test_rows_give_back_their_forms_in_any_order(sets):
    found = align(*sets)
    assert list(map(forms_of, found)) == sets
    for rows in found:
        assert all(set(column) != {"-"} for column in zip(*rows, strict=True))
    assert align(*(forms[::-1] for forms in sets[::-1])) == [rows[::-1] for rows in found[::-1]]


@given(SETS, FORM)
def test_a_late_form_moves_no_other(sets, late):
    with_late = align_forms([CognateForms(forms, [late]) for forms in sets])
    for rows, (*others, _) in zip(align(*sets), with_late, strict=True):
        columns = [column for column in zip(*others, strict=True) if set(column) != {"-"}]
        assert columns == list(zip(*rows, strict=True))


@given(SETS, SETS)
def test_no_set_bears_on_another_once_the_aligner_has_learnt(training, sets):
    aligner = Aligner(Batch(list(map(CognateForms, training))))
    together = aligner.align(Batch(list(map(CognateForms, sets)))).columns
    alone = [aligner.align(Batch([CognateForms(forms)])).columns for forms in sets]
    assert together.tolist() == np.concatenate(alone).tolist()


@pytest.mark.parametrize(
    "rows",
    [
        ["w ɔː t ə -", "v a s ə r"],
        ["- s t a - t", "e s t a - d", "- ʃ t a n d"],
        ["m a ⁵⁵ + t a ²¹", "- - - - t o ³³"],
        ["v l̩ - k", "v o l k"],
    ],
)
def test_what_any_linguist_would_do(rows):
    rows = [tuple(row.split()) for row in rows]
    (found,) = align(forms_of(rows))
    assert [row[0] for row in found] == [row[0] for row in rows]
    assert [row[-1] for row in found] == [row[-1] for row in rows]


def test_the_lists_own_correspondences_settle_a_doubt():
    def partner_of_r(lessons):
        ours, theirs = align([("a", "r"), ("a", "k", "t")], *lessons)[0]
        return theirs[ours.index("r")]

    for reflex in "kt":
        lessons = [[("i", "r", v), ("i", reflex, v)] for v in "aeiou" * 6]
        lessons += [[(x, "u", y)] * 2 for x, y in product("pmnsl", repeat=2)]
        assert partner_of_r(lessons) == reflex


def test_the_linguists_rows_keep_their_columns_and_brackets():
    theirs = [given_row("m a n - ( o )"), given_row("- - m a ( - )")]
    (rows,) = align([*theirs, tuple("ʔaman")])
    columns = [column for column in zip(*rows[:2], strict=True) if set(column) != {"-"}]
    assert ["".join(row) for row in zip(*columns, strict=True)] == ["man-(o)", "--ma(-)"]
    assert rows[2].index("(") == rows[0].index("(")


def test_a_large_set_keeps_like_sounds_together():
    rng = random.Random(0)
    pieces = [("", "a", "so"), "ptkm", "aiu", ("l", "n", "j", ""), "aeo", ("", "", "r", "ʔ")]
    (rows,) = align([tuple("".join(map(rng.choice, pieces))) for _ in range(300)])
    stops = Counter(i for row in rows for i, sound in enumerate(row) if sound in "ptk")
    assert max(stops.values()) > 0.9 * stops.total()


def test_nothing_to_align():
    assert align() == []


def test_the_shipped_weights_find_the_experts_columns(data):
    scores = [
        column_score(experts, align(*map(forms_of, experts)))
        for experts in expert_alignments("tune").values()
    ]
    assert np.mean(scores) > 0.925
