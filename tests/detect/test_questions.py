import random
from itertools import combinations, islice, product

import numpy as np
import pytest

from lingpy_em import Decision, Project, read
from lingpy_em.data.word import Word
from lingpy_em.data.word_names import name_of
from lingpy_em.detect.questions import Questions
from lingpy_em.detect.regroupings import Standing, after_answers, regroupings
from lingpy_em.detect.relatedness.grouping import joined
from lingpy_em.numeric.partitions import word_scores
from testbed.data import lexicon_of
from testbed.subsets import judged
from tests.helpers import EXAMPLE, family
from training.questions import Expert, decision_for, gains

FORMS = ["p a t", "p a t", "b a d", "k i", "g i", "k i + p a t", "m u + m u", "k i + m u", "s o l"]


def opened(rows, **options):
    """Each row is a language, a concept, a form and the linguist's set."""
    words = [(Word(0, a, b, tuple(form.split())), own) for a, b, form, own in rows]
    project = Project(lexicon_of("any", words), jobs=1, **options)
    return project, Questions(project.fitted, project.open_sheet)


def random_rows(rng, sets=("",)):
    return [
        (language, concept, rng.choice(FORMS), rng.choice(sets))
        for language, concept in product("AABCDE", "xy")
    ]


def name(sheet, place, concept):
    starts = [span[0] for span in sheet.spans(place[0])]
    number = starts.index(place[1]) + 1 if sheet.partial else None
    return name_of(sheet.words[place[0]], concept, number)


def answer(project, question, is_cognate):
    concept = question.concept
    one, other = ([name(project.sheet, x, concept) for x in group] for group in question.groups)
    if is_cognate:
        project.apply(Decision("cognate", concept, [one[0], other[0]]))
    else:
        project.apply(Decision("apart", concept, one, to=other[0]))


def known_pairs(sheet):
    """By brute force: all that the settled words and the answers imply."""
    sets = {(r, m.span[0]): m for r, own in enumerate(sheet.memberships) for m in own}
    places = list(sets)
    settled = [x for x in places if sets[x].origin.is_linguists and x not in sheet.only_asked]
    said = {(a, b): sets[a].set_id == sets[b].set_id for a, b in combinations(settled, 2)}
    said |= sheet.answers
    links = ([places.index(a), places.index(b)] for (a, b), yes in said.items() if yes)
    ties = {places[n]: [places[x] for x in tie] for tie in joined(len(places), links) for n in tie}
    return {
        frozenset(pair): yes for (a, b), yes in said.items() for pair in product(ties[a], ties[b])
    }


def as_forms(questions, sheet, count=30):
    def forms(group):
        return [sheet.words[row].segments for row, _ in group]

    first = islice(questions.ranked(), count)
    return [(x.is_merger, *map(forms, x.groups), x.probability) for x in first], questions.doubt


def random_standing(rng, size=9):
    pairs = rng.random((size, size), np.float32)
    pairs = np.maximum((pairs + pairs.T) / 2, np.eye(size, dtype=np.float32))
    labels, words = np.unique(rng.integers(3, size=size), return_inverse=True)[1], np.arange(size)
    none, barred = np.zeros(size, bool), np.eye(labels.max() + 1, dtype=bool)
    return Standing(pairs, words, labels, words, none, none, np.zeros((size, size), bool), barred)


@pytest.mark.parametrize("seed", range(5))
def test_gains_and_stakes_are_the_change_of_b_cubed(seed):
    rng = np.random.default_rng(seed)
    standing, gold = random_standing(rng), rng.integers(3, size=9)
    found, before = regroupings(standing, standing.pairs), standing.labels
    assert found.is_merger.any() and not found.is_merger.all()
    for n, (one, other) in enumerate(found.groups.swapaxes(0, 1)):
        after = np.where(one, before[other][0] if found.is_merger[n] else 9, before)
        for truth, expected in (gold, gains(found, gold)[n]), (after, found.stakes[n]):
            change = np.sum(word_scores(after, truth)) - np.sum(word_scores(before, truth))
            assert change == pytest.approx(expected)
        for group, marked in zip((one, other), found.marked[:, n], strict=True):
            sums = standing.pairs[:, group].sum(1)
            assert group[marked] and sums[marked] == pytest.approx(sums[group].max())


def test_an_answer_reaches_the_words_that_are_like_its_two():
    standing = random_standing(np.random.default_rng(0), 4)._replace(
        labels=np.array([0, 1, 0, 1]), is_judged=np.arange(4) < 2
    )
    standing.apart[0, 1] = standing.apart[1, 0] = True
    before, after = standing.pairs, after_answers(standing)
    assert after[0, 1] == 0 and after[0, 2] == before[0, 2]
    assert after[2, 3] == pytest.approx(before[2, 3] * (1 - before[0, 2] * before[1, 3]))
    joint = standing._replace(labels=np.zeros(4, int), ties=np.array([0, 0, 2, 3]))
    after = after_answers(joint)
    assert after[0, 1] == pytest.approx(1) and (after >= before).all()


@pytest.mark.parametrize("seed", range(12))
def test_no_answer_can_contradict_what_is_known_and_the_questions_end(seed):
    rng, partial = random.Random(seed), seed % 3 == 0
    # The linguist's sets 1 and 2 span the concepts.
    known = {"known": "COGID"} if seed % 3 == 1 else {}
    rows = random_rows(rng, ["", "", "1", "2"] if known else [""])
    project, questions = opened(rows, partial=partial, **known)
    sheet = project.sheet
    for _ in range(200):
        before, every = known_pairs(sheet), list(questions.ranked())
        if not every:
            break
        assert not any(frozenset(x[0] for x in q.groups) in before for q in every)
        if partial:
            words = ([{row for row, _ in x} for x in q.groups] for q in every)
            assert all(one.isdisjoint(other) for one, other in words)
        answer(project, question := rng.choice(every), rng.random() < 0.5)
        questions.follow([question.concept])
        assert known_pairs(sheet).items() > before.items()
    else:
        pytest.fail("the questions do not end")
    assert sheet.answers


def test_nothing_is_left_once_all_is_confirmed():
    project, questions = opened(random_rows(random.Random(0)))
    doubts = [questions.doubt]
    for concept in "xy":
        project.apply(Decision("confirm", concept))
        questions.follow([concept])
        assert concept not in {x.concept for x in questions.ranked()}
        doubts.append(questions.doubt)
    assert doubts[0] > doubts[1] > doubts[2] == 0


@pytest.mark.parametrize("is_cognate", [True, False])
def test_either_answer_lessens_the_doubt(is_cognate):
    project, questions = opened([("A", "x", "p a t", ""), ("B", "x", "b a k", "")])
    (question,) = questions.ranked()
    assert questions.doubt > 0 and 0 < question.probability < 1
    answer(project, question, is_cognate)
    questions.follow(["x"])
    assert questions.doubt == 0 and not list(questions.ranked())


def test_withheld_mended_and_new_words_are_left_out():
    project, questions = opened([(x, "x", FORMS[n], "") for n, x in enumerate("ABCDE")])
    project.apply(Decision("withhold", "x", "A"))
    project.apply(Decision("form", "x", "B", to="p a t i"))
    project.apply(Decision("add", "x", "C", to="k i l"))
    questions.follow(["x"])
    assert {row for q in questions.ranked() for x in q.groups for row, _ in x} == {2, 3, 4}


def test_strangers_are_not_offered_a_merger():
    rows = [
        (f"{word.language}{seed}", word.concept, " ".join(word.segments), "")
        for seed in (1, 2)
        for word in family(seed=seed).words
    ]
    project, questions = opened(rows)
    assert project.fitted.grouping.strangers.apart.any()
    mergers = [x.groups for x in questions.ranked() if x.is_merger]
    families = ([{rows[row][0][-1] for row, _ in x} for x in groups] for groups in mergers)
    assert mergers and all(one & other for one, other in families)


def test_the_ranking_follows_only_from_the_present_state():
    words = judged(read(EXAMPLE))
    renamed = [
        (w._replace(language=w.language[::-1], concept=w.concept[::-1]), x) for w, x in words
    ]
    random.Random(0).shuffle(renamed)
    rankings = []
    for expert in Expert("as given", words), Expert("shuffled", renamed):
        project, sheet = expert.project, expert.sheet
        questions = Questions(project.fitted, sheet)
        first = as_forms(questions, sheet)
        asked = [x.concept for x, _ in islice(expert.answers(questions), 10)]
        rankings.append(as_forms(questions, sheet))
        assert first != rankings[-1] == as_forms(Questions(project.fitted, sheet), sheet)
        for concept in reversed(asked):
            project.undo()
            questions.follow([concept])
        assert as_forms(questions, sheet) == first
    assert rankings[0] == rankings[1]


@pytest.mark.parametrize("is_cognate", [True, False])
def test_it_learns_whether_the_linguist_lumps_or_splits(is_cognate):
    project = Project(EXAMPLE, sets="anew", jobs=1)
    questions = Questions(project.fitted, project.open_sheet)
    assert questions.leaning() == 0
    for _ in range(8):
        question = next(questions.ranked())
        project.apply(decision_for(question, is_cognate, project.sheet))
        questions.follow([question.concept])
    assert questions.leaning() * (1 if is_cognate else -1) > 0.5
