"""What each kind of decision does to a worksheet. docs/manual/decisions.md tells it to users.

A decision settles the sets that it touches, since it would mean nothing without their other words.
The other sets of the concept stay guesses. An answer ("cognate", "apart") settles only two words.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from lingpy_em.data.analysis import Membership, Origin, Place, SetId, id_order, refitted
from lingpy_em.data.decision import Decision
from lingpy_em.data.gapped import gapless, pattern_of, with_pattern
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.set_ids import inherit, kin
from lingpy_em.data.table import clean
from lingpy_em.data.word import Word, morphemes, overlap
from lingpy_em.data.word_names import WordNames
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, pronounce, segment_ipa
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, MAX_SOUNDS_IN_WORD, check_limit

#: Tells whether what a decision has said is still true of the worksheet.
Claim = Callable[[], bool]
_REGROUPING = "move", "merge", "split", "set", "cognate", "apart"


def segments_of(text: str) -> Form:
    """Read a form in IPA, or one that the linguist has cut into segments with spaces."""
    check_limit("TO", len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
    items = text.split()
    is_cut = len(items) > 1 and 2 * sum(len(segment_ipa(x)) < 2 for x in items) > len(items)
    segments = tuple(items) if is_cut else segment_ipa(text)
    if not (sounds := pronounce(segments).sounds):
        raise InputError(f"{text!r} has no sound")
    check_limit("TO", len(sounds), "sounds in a word", MAX_SOUNDS_IN_WORD)
    return segments


class Decider:
    def __init__(self, sheet: Worksheet, names: WordNames, lexicon: Lexicon, across: bool) -> None:
        """:param across: Whether the sets are made across meanings."""
        self._across, self._senses = across, lexicon.senses
        self._sheet, self._names, self._in_ipa = sheet, names, lexicon.in_ipa
        self._can_grow = not lexicon.cldf_metadata
        #: The sets in the linguist's own column, whose numbers keep their meaning.
        self._own = own = lexicon.given.sets[sheet.partial]
        uses = Counter(key for key, _ in {(m.set_id, own.words[row].concept) for row, m in own})
        #: Within concepts, only those of the linguist's numbers that stand in one of them.
        self._numbers = {x for x, n in uses.items() if (n == 1 or across) and isinstance(x, int)}

    def decide(self, decision: Decision) -> Claim:
        """Make the change whole, or else refuse it and change nothing."""
        sheet, moment = self._sheet, self._sheet.moment
        reconstructed = {place: self._membership(place).set_id for place in sheet.protoforms}
        try:
            if decision.kind in ("form", "add", "note"):
                _check_cell(decision.to)
            claim = getattr(self, "_" + decision.kind.replace("-", "_"))(decision)
            if decision.kind in _REGROUPING:
                self._keep_protoforms(reconstructed)
                self._drop_overruled_answers(rows := sheet.rows_changed(moment))
                for group in self._numbered_together(rows):
                    self._renumber(group)
        except InputError as error:
            sheet.go_back(moment)
            raise decision.refusal(str(error)) from None
        return claim

    def _keep_protoforms(self, sets: Mapping[Place, SetId]) -> None:
        """A proto-form stays with its set, even if the word by which it was named has left."""
        sheet, texts = self._sheet, dict[SetId, str]()
        for place, set_id in sets.items():
            text, members = sheet.protoforms[place], self._members([set_id])
            if members and place not in members:
                sheet.put(sheet.protoforms, place, None)
                sheet.put(sheet.protoforms, place := min(members), text)
            if (other := texts.setdefault(self._membership(place).set_id, text)) != text:
                raise InputError(
                    f"one set would have *{other} and *{text}; give both the same first"
                )

    def _drop_overruled_answers(self, rows: Collection[int]) -> None:
        sheet = self._sheet
        for pair, is_cognate in list(sheet.answers.items()):
            is_touched = pair[0][0] in rows or pair[1][0] in rows
            if is_touched and is_cognate != (len(self._sets_of(pair)) == 1):
                sheet.put(sheet.answers, pair, None)

    def _numbered_together(self, rows: Collection[int]) -> list[list[int]]:
        """The rows of these words' concepts; or of all sets that may claim the same numbers."""
        sheet = self._sheet
        if not self._across:
            return list(map(self._names.rows_of, sorted({sheet.words[x].concept for x in rows})))
        if not self._numbers:
            return []
        descent = self._descent(range(len(sheet.words)))
        related = kin([*descent, *((number, number) for number in self._numbers)])
        touched = {related.get(m.set_id) for row in rows for m in sheet.memberships[row]}
        return [[row for x in related if related[x] in touched for row, _ in sheet.members(x)]]

    def _descent(self, rows: Iterable[int]) -> list[tuple[SetId, SetId]]:
        """For the words that have one of the linguist's numbers: that, and their present set."""
        return [
            (own.set_id, m.set_id)
            for row in rows
            for m in self._sheet.memberships[row]
            for own in (self._own.memberships[row] if row < len(self._own.words) else ())
            if own.set_id in self._numbers and overlap(own.span, m.span)
        ]

    def _renumber(self, rows: Collection[int]) -> None:
        """As after a detection, each of the linguist's own numbers goes to the heir of its set."""
        sheet, descent = self._sheet, self._descent(rows)
        sets = {m.set_id: sheet.members(m.set_id) for row in rows for m in sheet.memberships[row]}
        descent.sort(key=lambda pair: (pair[0] != pair[1], id_order(pair[1])))
        heirs = inherit([descent], {}, self._own.last_id)
        for set_id in sorted(sets, key=id_order):
            if (number := heirs.get(set_id)) not in self._numbers:
                number = sheet.new_id() if set_id in self._numbers else set_id
            for (row, _), m in sets[set_id].items() if number != set_id else ():
                # A word that is only "known" would go back to the number in its own column.
                origin = Origin.CHANGED if m.origin == Origin.KNOWN else m.origin
                sheet.place(row, m._replace(set_id=number, origin=origin))

    def _places(self, names: Iterable[str], concept: str, whole: bool = False) -> list[Place]:
        """:param whole: Whether a word without a morpheme's number stands for all its morphemes."""
        places = []
        for name in names:
            rows, number = self._names.find(name, concept)
            for row in rows:
                spans = self._sheet.spans(row)
                if number is None and (whole or len(spans) == 1):
                    places += [(row, span[0]) for span in spans]
                elif number and number <= len(spans):
                    places.append((row, spans[number - 1][0]))
                elif self._sheet.partial:
                    raise InputError(
                        f"{name!r} needs the number of a morpheme, from #1 to #{len(spans)}"
                    )
                else:
                    raise InputError(
                        f"{name!r} names a morpheme, but these sets are of whole words"
                    )
        return list(dict.fromkeys(places))

    def _membership(self, place: Place) -> Membership:
        """A word that has no set gets one of its own."""
        sheet, (row, start) = self._sheet, place
        if (membership := sheet.at(place)) is None:
            span = next(span for span in sheet.spans(row) if span[0] == start)
            sheet.place(row, membership := Membership(span, sheet.new_id(), Origin.CHANGED))
        return membership

    def _sets_of(self, places: Iterable[Place]) -> list[SetId]:
        return sorted({self._membership(place).set_id for place in places}, key=id_order)

    def _members(self, sets: Iterable[SetId]) -> set[Place]:
        """A withheld word is only shown beside its set, and is no member."""
        members = (item for set_id in sets for item in self._sheet.members(set_id).items())
        return {place for place, m in members if m.origin != Origin.WITHHELD}

    def _beside(self, place: Place) -> set[Place]:
        """The members of its set. A later decision may have done away with the place."""
        return self._members([m.set_id] if (m := self._sheet.at(place)) else [])

    def _largest(self, sets: Iterable[SetId]) -> SetId:
        return max(sets, key=lambda set_id: len(self._members([set_id])))

    def _regroup(self, places: Iterable[Place], set_id: SetId) -> None:
        for place in places:
            m = self._membership(place)
            if m.set_id != set_id:  # its gaps suited the earlier set
                m = Membership(m.span, set_id, Origin.CHANGED, m.loan, cuts=m.cuts)
            elif m.origin == Origin.WITHHELD:
                m = m._replace(origin=Origin.CHANGED)
            self._sheet.place(place[0], m)

    def _settle(self, places: Iterable[Place], origin: Origin) -> None:
        for place in places:
            if (m := self._membership(place)).origin == Origin.GUESS:
                self._sheet.place(place[0], m._replace(origin=origin))
            elif place in self._sheet.only_asked:
                self._sheet.place(place[0], m)  # so that its row counts as changed
            self._sheet.put(self._sheet.only_asked, place, None)

    def _together(self, places: Collection[Place], without: Collection[Place] = ()) -> Claim:
        def holds() -> bool:
            members = self._beside(next(iter(places)))
            return members.issuperset(places) and members.isdisjoint(without)

        return holds

    def _exactly(self, places: Collection[Place]) -> Claim:
        return lambda: self._beside(next(iter(places))) == set(places)

    def _move(self, decision: Decision) -> Claim:
        places = self._places(decision.words, decision.concept)
        target = self._places([decision.to], decision.concept)
        set_id = self._membership(target[0]).set_id
        left = self._members(set(self._sets_of(places)) - {set_id}) - set(places)
        self._regroup([*places, *target], set_id)
        self._settle(left | self._members([set_id]), Origin.CHANGED)
        return self._together([*places, *target], left)

    def _merge(self, decision: Decision) -> Claim:
        places = self._places(decision.words, decision.concept)
        sets = self._sets_of(places)
        members = self._members(sets).union(places)
        self._regroup(members, self._largest(sets))
        self._settle(members, Origin.CHANGED)
        return self._together(members)

    def _split(self, decision: Decision) -> Claim:
        places = self._places(decision.words, decision.concept)
        return self._together(places, self._make_set(places))

    def _set(self, decision: Decision) -> Claim:
        self._make_set(places := self._places(decision.words, decision.concept))
        return self._exactly(places)

    def _make_set(self, places: list[Place]) -> set[Place]:
        """Return the words that are left behind. An id goes to the set with most of its words."""
        sets, shares = self._sets_of(places), Counter(self._membership(x).set_id for x in places)
        rest = self._members(sets) - set(places)
        inherited = [x for x in sets if 2 * shares[x] > len(self._members([x]))]
        set_id = max(inherited, key=shares.__getitem__) if inherited else self._sheet.new_id()
        if in_the_way := self._members([set_id]) - set(places):
            self._regroup(in_the_way, self._sheet.new_id())
        self._regroup(places, set_id)
        self._settle([*places, *rest], Origin.CHANGED if rest or sets[1:] else Origin.CHECKED)
        return rest

    def _confirm(self, decision: Decision) -> Claim:
        rows, memberships = self._names.rows_of(decision.concept), self._sheet.memberships
        named = self._sets_of(self._places(decision.words, decision.concept, whole=True))
        sets = named or {m.set_id for row in rows for m in memberships[row]}
        claims = []
        for members in filter(None, (self._members([set_id]) for set_id in sets)):
            self._settle(members, Origin.CHECKED)
            claims.append(self._exactly(members))
        return lambda: all(holds() for holds in claims)

    def _cognate(self, decision: Decision) -> Claim:
        first, *others = places = self._places(decision.words, decision.concept)
        sets = self._sets_of(places)
        self._follow(self._members(sets).union(places), self._largest(sets))
        for other in others:
            self._answer(first, other, True, Origin.CHANGED if sets[1:] else Origin.CHECKED)
        return self._together(places)

    def _apart(self, decision: Decision) -> Claim:
        """The first word is the one that is judged. Any others only leave the set with it."""
        places = self._places(decision.words, decision.concept)
        other, *_ = self._places([decision.to], decision.concept)
        if other in places:
            raise InputError("a word cannot be apart from itself")
        members = self._members(self._sets_of([other])) | {other}
        if leaving := members.intersection(places):
            smaller = min(leaving, members - leaving, key=len)
            self._follow(smaller, self._sheet.new_id())
        self._answer(places[0], other, False, Origin.CHANGED if leaving else Origin.CHECKED)
        return self._together(places[:1], [other])

    def _follow(self, places: Collection[Place], set_id: SetId) -> None:
        """Put these words into the set. A guess among them stays a guess."""
        guesses = [x for x in places if self._membership(x).origin == Origin.GUESS]
        self._regroup(places, set_id)
        for place in guesses:
            self._sheet.place(place[0], self._membership(place)._replace(origin=Origin.GUESS))

    def _answer(self, one: Place, other: Place, is_cognate: bool, origin: Origin) -> None:
        sheet = self._sheet
        sheet.put(sheet.answers, (min(one, other), max(one, other)), is_cognate)
        for place in one, other:
            if not (m := self._membership(place)).origin.is_linguists:
                m = m._replace(origin=origin)
                sheet.put(sheet.only_asked, place, True)
            sheet.place(place[0], m)

    def _withhold(self, decision: Decision) -> Claim:
        places = self._places(decision.words, decision.concept, whole=True)
        for place in places:
            m = self._membership(place)
            if m.loan and len(self._sheet.spans(place[0])) == 1:  # its id 0 can have no minus
                self._sheet.put(self._sheet.loan_marks, place[0], True)
            self._sheet.place(place[0], m._replace(origin=Origin.WITHHELD, loan=False))
        return lambda: all(self._membership(place).origin == Origin.WITHHELD for place in places)

    def _whole(self, decision: Decision) -> Claim:
        """Our cuts go, and each word takes the place of its named morpheme in that one's set."""
        sheet, places = self._sheet, self._places(decision.words, decision.concept)
        for row, start in dict(places).items():
            m, word = self._membership((row, start)), sheet.words[row]
            is_ours = any(x.cuts for x in sheet.memberships[row])
            if not (is_ours or m.span == word.span):
                raise InputError(
                    "we have not cut this word; to remove a boundary of your own, mend its form"
                )
            old = {(row, x.span[0]): x.set_id for x in sheet.memberships[row]}
            left = self._members(old.values()) - old.keys()
            forms = {old[x]: sheet.protoforms[x] for x in old if x in sheet.protoforms}
            for place in old:
                sheet.put(sheet.protoforms, place, None)
                sheet.put(sheet.only_asked, place, None)
            for pair in [x for x in sheet.answers if not old.keys().isdisjoint(x)]:
                sheet.put(sheet.answers, pair, None)
            sheet.place_all({row: [Membership(word.span, m.set_id, Origin.CHANGED, m.loan)]})
            self._settle(left, Origin.CHANGED)
            for set_id, text in forms.items():
                if members := self._members([set_id]):
                    sheet.put(sheet.protoforms, min(members), text)
        return _unchanged(lambda: [self._beside((row, 0)) for row, _ in places])

    def _loan(self, decision: Decision) -> Claim:
        return self._mark(decision, is_loan=True)

    def _inherited(self, decision: Decision) -> Claim:
        return self._mark(decision, is_loan=False)

    def _mark(self, decision: Decision, is_loan: bool) -> Claim:
        """A whole word has its mark under LOAN, but a morpheme has it as a minus before its id."""
        sheet, places = self._sheet, self._places(decision.words, decision.concept, whole=True)
        if not sheet.partial:
            places = [(row, 0) for row in self._with_senses([row for row, _ in places])]
        for row, named in Counter(row for row, _ in places).items():
            is_whole, word = named == len(sheet.spans(row)), sheet.words[row]
            for place in (place for place in places if place[0] == row):
                m = sheet.at(place)
                if not is_whole or (m and m.loan and not is_loan):
                    sheet.place(
                        row, self._membership(place)._replace(loan=is_loan, origin=Origin.CHANGED)
                    )
            if is_whole or not is_loan:
                sheet.put(sheet.loan_marks, row, is_loan)
                sheet.put(sheet.loans, row, [word.span] if is_loan else None)

        def marks() -> list[tuple]:
            signs = ((m := sheet.at(place)) and m.loan for place in places)
            return [
                (sheet.loan_marks.get(p[0]), bool(x)) for p, x in zip(places, signs, strict=True)
            ]

        return _unchanged(marks)

    def _form(self, decision: Decision) -> Claim:
        sheet, text = self._sheet, decision.to.strip()
        if len(decision.words) > 1:
            raise InputError("a form is mended for one word at a time")
        segments, rows = self._segments(text), self._with_senses(self._rows_to_mend(decision))
        for row in (row for row in rows if sheet.words[row].segments != segments):
            word, earlier = sheet.words[row]._replace(segments=segments), sheet.memberships[row]
            fitted = (
                refitted(earlier, word, sheet.words[row].segments)
                if sheet.partial
                else [m._replace(span=word.span) for m in earlier]
            )
            if earlier and fitted is None:
                raise InputError(
                    f"{text!r} has more or fewer morphemes than the word had, so their sets would "
                    "not fit; mend it in the table instead"
                )
            self._names.also_call([row], word.spelling)
            sheet.put(sheet.words, row, word)
            sheet.put(sheet.forms, row, word.spelling if tuple(text.split()) == segments else text)
            sheet.put(sheet.loans, row, [word.span] if row in sheet.loans else None)
            sheet.place_all({row: [_unseen(m, word.stretch(m.span)) for m in fitted or ()]})
            starts = zip(earlier, sheet.memberships[row], strict=True)
            sheet.follow_places({(row, old.span[0]): (row, new.span[0]) for old, new in starts})
        return lambda: all(sheet.words[row].segments == segments for row in rows)

    def _segments(self, text: str) -> Form:
        if not self._in_ipa and " " not in text:
            raise InputError("this list is not in IPA, so give the form's segments, with spaces")
        return segments_of(text)

    def _add(self, decision: Decision) -> Claim:
        """The word starts in a set of its own, as a guess. A word that is there is not added."""
        sheet, text = self._sheet, decision.to.strip()
        if len(decision.words) > 1:
            raise InputError("a word is added for one language at a time")
        if not self._can_grow:
            raise InputError("a word cannot be added to a CLDF dataset; add it to its forms")
        language = self._names.languages.one(decision.words[0], "WORDS")
        others = [sheet.words[row] for row in self._names.rows_of(decision.concept)]
        word = Word("", language, others[0].concept, self._segments(text))
        if word.sort_key not in (x.sort_key for x in others):
            ids = (str(x.id) for x in sheet.words)
            word = word._replace(id=1 + max((int(x) for x in ids if x.isdecimal()), default=0))
            spans = morphemes([*sheet.words, word])[-1] if sheet.partial else [word.span]
            sheet.put(sheet.words, row := len(sheet.words), word)
            sheet.put(sheet.forms, row, word.spelling if " " in text else text)
            sheet.place_all({row: [Membership(x, sheet.new_id(), Origin.GUESS) for x in spans]})
        return lambda: True

    def _note(self, decision: Decision) -> Claim:
        sheet, places = self._sheet, self._places(decision.words, decision.concept, whole=True)
        for row, _ in places:
            sheet.put(sheet.notes, row, clean(decision.text or ""))
            sheet.put(sheet.memberships, row, sheet.memberships[row])  # its row counts as changed
        return _unchanged(lambda: [sheet.notes[row] for row, _ in places])

    def _with_senses(self, rows: Sequence[int]) -> list[int]:
        """What is said of a word's form or source holds for all senses of its entry."""
        others = (other for row in rows for other in self._senses.get(row, ()))
        return list(dict.fromkeys([*rows, *others]))

    def _rows_to_mend(self, decision: Decision) -> list[int]:
        """A table may be applied to a list in which the form has been mended already."""
        (name,), words = decision.words, self._sheet.words
        try:
            return self._names.find(name, decision.concept).rows
        except InputError:
            mended = [
                row
                for row in self._names.rows_of(decision.concept)
                if name.startswith(f"{words[row].language} ")
                and words[row].segments == segments_of(decision.to)
            ]
            if not mended:
                raise
            self._names.also_call(mended, name.removeprefix(words[mended[0]].language))
            return mended

    def _alignment(self, decision: Decision) -> Claim:
        """A gap means something only beside the set's other rows, so these are settled with it."""
        sheet, texts = self._sheet, decision.to.split(";")
        if len(texts) != len(decision.words):
            raise InputError("an alignment needs a row for each word, with ; between")
        rows: dict[Place, Form] = {}
        for name, text in zip(decision.words, texts, strict=True):
            for place in self._places([name], decision.concept):
                form = sheet.words[place[0]].stretch(self._membership(place).span)
                # Forms are mended first, so the row may be of an earlier form. Its gaps then count.
                is_mended, cells = place[0] in sheet.forms, text.split()
                pattern = pattern_of(cells, gapless(cells) if is_mended else form)
                if row := with_pattern(pattern or "", form):
                    rows[place] = row
                elif not is_mended:
                    raise InputError(
                        f"without its gaps, {text.strip()!r} is not {' '.join(form)!r}"
                    )
        if len(sets := self._sets_of(rows)) > 1:
            raise InputError("the words of an alignment must be in one set")
        block = {p: self._membership(p).alignment for p in self._members(sets)} | rows
        width = max((len(row or ()) for row in block.values()), default=0)
        for place, gapped in block.items():
            if gapped:
                filled = gapped + (GAP,) * (width - len(gapped))
                m = self._membership(place)._replace(
                    alignment=filled, alignment_origin=Origin.CHANGED
                )
                sheet.place(place[0], m)
        self._settle(block, Origin.CHANGED)
        return _unchanged(lambda: [(m := sheet.at(place)) and m.alignment for place in rows])

    def _proto_form(self, decision: Decision) -> Claim:
        sheet, text = self._sheet, decision.text and decision.text.lstrip("*")
        places = self._places(decision.words, decision.concept)
        if text is not None:
            segments_of(text)
        if len(sets := self._sets_of(places)) > 1:
            raise InputError("the words of a proto-form must be in one set")
        for place in self._members(sets) & sheet.protoforms.keys():
            sheet.put(sheet.protoforms, place, None)
        sheet.put(sheet.protoforms, places[0], text)
        return lambda: text in map(sheet.protoforms.get, self._beside(places[0]))

    def _proto_sound(self, decision: Decision) -> Claim:
        sheet, reflexes = self._sheet, set()
        for name in decision.words:
            language, _, sound = name.rpartition(" ")
            reflexes.add((self._names.languages.one(language or name, "WORDS"), sound))
        text = decision.text and decision.text.lstrip("*")
        sheet.put(sheet.protosounds, key := frozenset(reflexes), text)
        return lambda: sheet.protosounds.get(key) == text

    def _laws(self, decision: Decision) -> Claim:
        return self._on_tree(decision, self._languages(decision))

    _clade = _laws

    def _root(self, decision: Decision) -> Claim:
        self._languages(decision)
        return self._on_tree(decision, frozenset())

    def _languages(self, decision: Decision) -> frozenset[str]:
        return frozenset(self._names.languages.several(decision.words, "WORDS"))

    def _on_tree(self, decision: Decision, languages: frozenset[str]) -> Claim:
        """It takes the place of an earlier one. What it means is checked with the guidance."""
        table, key = self._sheet.on_tree, (decision.kind, languages)
        self._sheet.put(table, key, None if decision.text is None else decision)
        return _unchanged(lambda: (x := table.get(key)) and (self._languages(x), x.text))


def _check_cell(text: str) -> None:
    """An output with such a cell could not be read again."""
    check_limit("TO", len(text), "characters in a cell", MAX_CHARACTERS_IN_FORM)
    if any(unicodedata.category(x) == "Cc" and not x.isspace() for x in text):
        raise InputError(f"{text!r} has a control character")


def _unseen(m: Membership, form: Form) -> Membership:
    """The model has not seen the new form. The linguist's gaps stay if it is as long as the old."""
    row = m.given_alignment or ()
    alignment = with_pattern(pattern_of(row, gapless(row)) or "", form)
    origin = m.alignment_origin if alignment else Origin.GUESS
    return m._replace(alignment=alignment, alignment_origin=origin, confidence=None, next_best=None)


def _unchanged(look: Callable[[], object]) -> Claim:
    seen = look()
    return lambda: look() == seen
