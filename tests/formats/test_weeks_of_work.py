"""Random edits, re-saves and reruns in both formats: no judgement is lost or invented."""

import random
from collections import defaultdict
from itertools import combinations

import pytest

from lingpy_em import read
from lingpy_em.data.analysis import label_of
from tests.editing import (
    FORMS,
    LANGUAGES,
    NUMBERINGS,
    Project,
    Wordlist,
    memberships,
    with_own_sets,
)

ROUNDS, EDITS_IN_A_ROUND = 5, 3


class Linguist:
    """Makes edits, and remembers what they have said."""

    def __init__(self, project, rng):
        self.project, self.rng = project, rng
        self.words = [word[1:3] for word in project.result.lexicon.words]
        #: The words that must be theirs; and those that may be, since they saw them and went on.
        self.said, self.seen = set(), set()
        self.withheld, self.forms, self.gaps = set(), {}, {}
        self.loans, self.unused = set(), 1000

    @property
    def sheet(self):
        return self.project.sheet

    def shown(self, concept):
        """The words that the last run has placed."""
        placed = (word[1:3] for word in self.project.result.lexicon.words)
        return [
            word
            for word in placed
            if word[1] == concept and word in set(self.words) - self.withheld
        ]

    def edit(self, concept):
        """One for a concept in a round, so that no edit undoes another."""
        words = self.shown(concept)
        edits = [self.move, self.move, self.check, self.postpone, self.add, self.mend, self.realign]
        edits += [self.borrow] + [self.withhold, self.delete] * (len(words) > 3)
        self.rng.choice(edits)(self.rng.choice(words), words)

    def reviewed(self, words, *named):
        is_first = self.seen.isdisjoint(words)
        self.said.update(words if is_first else named)
        self.seen.update(words)

    def move(self, word, words):
        if word in self.loans:
            return
        ids = self.sheet.sets(*word)
        others = [
            x.lstrip("-") for other in words if other != word for x in self.sheet.sets(*other)
        ]
        choices = sorted(set(others) - set(ids))
        if ids[0] in others:  # else a new id would change nothing
            self.unused += 100
            choices += ["new", str(self.unused)]
        if not choices:
            return
        ids[0] = self.rng.choice(choices)
        if isinstance(self.sheet, Wordlist) and self.rng.random() < 0.3:
            self.sheet.row(*word)[self.sheet.column.replace("COG", "EM")] = " ".join(ids)
        else:
            self.sheet.put(word, ids)
        self.typed[word] = ids
        self.reviewed(words, word)
        self.gaps.pop(word[1], None)

    def check(self, word, words):
        self.sheet.mark(word, f"x {self.project.rounds}")
        self.said.update(words)
        self.seen.update(words)

    def postpone(self, word, words):
        if self.seen.isdisjoint(words):
            self.sheet.mark(word, self.rng.choice(["todo", "FALSCH"]))

    def add(self, word, _):
        self.unused += 1
        new = f"New{self.unused}", word[1]
        self.sheet.add(*new, self.rng.choice(FORMS[word[1]].split()) + "a")
        self.words.append(new)

    def mend(self, word, _):
        if word[1] != "rainbow":
            self.forms[word] = self.rng.choice(["muk", "hanta", "fut"])
            self.sheet.mend(word, self.forms[word])
            self.gaps.pop(word[1], None)

    def realign(self, word, words):
        mates = [x for x in words if x != word and self.sheet.sets(*x) == self.sheet.sets(*word)]
        if word[1] != "rainbow" and mates and self.sheet.alignment(*word):
            # Its last sound gets a column of its own.
            cells = self.sheet.alignment(*word).split()
            last = max(i for i, cell in enumerate(cells) if cell != "-")
            row = [*cells[:last], *"-" * (len(cells) - last), cells[last]]
            if row[0] != "-":  # or Excel would spoil it at once
                self.sheet.align(word, " ".join(row))
                self.gaps[word[1]] = word, mates[0]
                self.reviewed(words, word)

    def withhold(self, word, _):
        self.sheet.withhold(*word)
        self.withheld.add(word)
        self.loans.discard(word)
        self.said.discard(word)
        self.gaps.pop(word[1], None)

    def borrow(self, word, words):
        if word not in self.loans:
            first, *others = self.sheet.sets(*word)
            self.sheet.put(word, [f"-{first}", *others])
            self.loans.add(word)
            self.reviewed(words, word)

    def delete(self, word, _):
        self.sheet.delete(*word)
        self.words.remove(word)
        self.said.discard(word)
        self.loans.discard(word)
        self.forms.pop(word, None)
        self.gaps.pop(word[1], None)

    def round(self):
        """Returns the ids as they leave them."""
        self.typed = {}
        for concept in self.rng.sample(list(FORMS), EDITS_IN_A_ROUND):
            self.edit(concept)
        shown = (word for concept in FORMS for word in self.shown(concept))
        return {word: self.typed.get(word) or self.sheet.sets(*word) for word in shown}


def members(ids):
    found = defaultdict(set)
    for word, own in ids.items():
        for place, set_id in enumerate(own):
            found[str(set_id), word[1]].add((word, place))
    return {frozenset(places): set_id for (set_id, _), places in found.items()}


def ids_of(analysis):
    return {word: [m.set_id for m in own] for word, own in memberships(analysis).items() if own}


@pytest.mark.parametrize("seed", range(30))
def test_no_judgement_is_lost_or_invented_and_ids_last(tmp_path, seed):
    rng, partial = random.Random(seed), seed % 3 == 0
    project = Project(tmp_path, rng.choice([".tsv", ""]), partial=partial, one_family=seed % 2 == 0)
    linguist, used = Linguist(project, rng), set()
    for _ in range(ROUNDS):
        written = members(ids_of(project.result.analysis))
        used |= set(written.values())
        left = linguist.round()
        result = project.rerun(
            rng.choice([".tsv", ""]),
            rng if rng.random() < 0.6 else None,
            known=rng.random() < 0.5,
            threshold=rng.choice([0.45, 0.45, 0.1, 0.95]),
            align=rng.random() < 0.8,
        )

        lexicon = read(project.sheet.path)
        assert result.lexicon.output.written.settings.get("one_family", False) == (seed % 2 == 0)
        theirs = ids_of(lexicon.judgements(partial))
        assert linguist.said <= theirs.keys() <= linguist.seen - linguist.withheld
        for a, b in combinations(sorted(theirs), 2):
            if a[1] == b[1] and a in linguist.said and b in linguist.said:
                assert (theirs[a][0] == theirs[b][0]) == (
                    left[a][0].lstrip("-") == left[b][0].lstrip("-")
                )
        exported = ids_of(lexicon.analysis(partial).exported())
        assert exported.keys() == set(linguist.words) - linguist.withheld
        assert {lexicon.words[row][1:3] for row in lexicon.loans()} == linguist.loans
        spellings = {word[1:3]: word.spelling for word in lexicon.words}
        assert linguist.forms.items() <= spellings.items()
        aligned = memberships(result.final_analysis())
        for word, mate in linguist.gaps.values():
            row, other = aligned[word][0].alignment, aligned[mate][0].alignment
            assert other[max(i for i, cell in enumerate(row) if cell != "-")] == "-"

        now = members(ids_of(result.analysis))
        assert all(now[same] == written[same] for same in now.keys() & written.keys())
        assert used.isdisjoint(set(now.values()) - set(written.values()))
        kept = {
            frozenset(x for x in places if x[0] in linguist.words): key
            for places, key in written.items()
        }
        assert bool(result.changes()) == (
            now != {places: key for places, key in kept.items() if places}
        )


@pytest.mark.parametrize("seed", range(18))
def test_the_last_move_in_a_concept_holds_whatever_its_column(tmp_path, seed):
    rng, partial = random.Random(seed), seed % 2 == 1
    words = with_own_sets(NUMBERINGS[seed % 3]).split("English\trainbow")[0]
    lines = [x.rpartition("\t")[0] if rng.random() < 0.15 else x for x in words.splitlines()[1:]]
    own_column, our_column = ("COGIDS", "EMIDS") if partial else ("COGID", "EMID")
    words = "\n".join([f"DOCULECT\tCONCEPT\tIPA\t{own_column}", *lines])
    project, moves = Project(tmp_path, ".tsv", words, partial=partial), {}
    for _ in range(4):
        for concept in rng.sample(list(FORMS)[:5], 2):
            rows = [project.sheet.row(language, concept) for language in LANGUAGES]
            row, mate = rng.sample(rows, 2)
            columns = rng.choice([[own_column], [our_column], [own_column, our_column]])
            # A set that the own column has otherwise is not what the linguist means by its number.
            is_plain = mate["EM_ORIGIN"] != "guess" or mate[own_column] in ("", mate[our_column])
            if is_plain and mate[our_column] not in (row[own_column], row[our_column]):
                row.update(dict.fromkeys(columns, mate[our_column]))
                moves[concept] = (row["DOCULECT"], concept), (mate["DOCULECT"], concept)
        own_cells = [row[own_column] for row in project.sheet.rows]
        for suffix in rng.choice([[".tsv"], ["", ".tsv"]]):
            options = {"known": rng.random() < 0.5, "threshold": rng.choice([0.45, 0.1, 0.95])}
            result = project.rerun(suffix, **options)
            lexicon = read(project.sheet.path)
            for analysis in result.analysis, lexicon.ours(partial), lexicon.analysis(partial):
                sets = ids_of(analysis)
                assert all(sets[word] == sets[mate] for word, mate in moves.values())
        assert [row[own_column] for row in project.sheet.rows] == own_cells
        assert lexicon.ours(partial).labels() == result.analysis.labels()
        for set_id, places in result.analysis.places().items():
            concepts = {lexicon.words[row].concept for row, _ in places}
            rows = (x for x in project.sheet.rows if x[own_column] == label_of(set_id))
            assert len(concepts) == 1
            assert not isinstance(set_id, int) or {x["CONCEPT"] for x in rows} <= concepts
