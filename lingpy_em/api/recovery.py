"""Finding the edits in an output of format version 1 that kept no copy of its sets.

Those are its CLDF folders, and its wordlists with experts' sets. An edit shows as something that we
cannot have written.
"""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean

from lingpy_em.data.analysis import Analysis, Membership, Origin, Place
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.units import Units
from lingpy_em.formats.edits.version1_alignments import version1_alignment
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.support.errors import some
from lingpy_em.support.workers import Workers

#: A confidence above one half then meant that the word's mean probability with its own set was
#: above one half too, and above that with any other. These margins allow for other samples.
_SURE, _FAR_TOO_LOW, _FAR_BEHIND = 0.5, 0.15, 0.3


def with_recovered_edits(lexicon: Lexicon, workers: Workers) -> Lexicon:
    if not (output := lexicon.output) or not output.unrecorded:
        return lexicon
    written, words = output.written, lexicon.words
    rows, concepts = _realigned(written, output.nothing_deleted)
    if written.settings.get("model") == DefaultDetector.name:
        concepts |= _with_moved_words(lexicon, written, workers)

    def revise(row: int, m: Membership) -> Membership:
        if m.origin == Origin.GUESS and words[row].concept in concepts:
            m = m._replace(origin=Origin.CHANGED)
        if (alignment := rows.get((row, m.span[0]))) and not m.given_alignment:
            m = m._replace(alignment=alignment, alignment_origin=Origin.CHANGED)
        return m

    whole, partial = (x.revised(revise) if x.partial == written.partial else x for x in output.sets)
    revised = output._replace(sets=(whole, partial), unrecorded=False)
    note = (
        "An earlier release wrote this file. These concepts seem to have been edited since, and "
        f"count as yours: {some(sorted(concepts))}"
    )
    return replace(lexicon, output=revised, notes=lexicon.notes + [note] * bool(concepts))


def _realigned(written: Analysis, nothing_deleted: bool) -> tuple[dict[Place, Form], set[str]]:
    """The rows that the linguist has aligned, and the concepts whose alignments are not ours.

    Rows of several lengths show that a word came. Any other difference might be from a deleted one.
    """
    stored, concepts = written.by_place(), set()
    rows: dict[Place, Form] = {}
    for places in written.places().values():
        found = {p: stored[p].alignment or () for p in places if written.words[p[0]].usable}
        ragged = len(set(map(len, found.values()))) > 1
        if not (found and all(found.values())):
            continue
        forms = [written.words[p[0]].stretch(stored[p].span) for p in found]
        is_theirs = any(stored[p].given_alignment for p in found)
        comparable = nothing_deleted and not is_theirs
        if ragged or (comparable and list(found.values()) != version1_alignment(forms)):
            concepts |= {written.words[p[0]].concept for p in found}
            if not ragged and all(set(x) != {GAP} for x in zip(*found.values(), strict=True)):
                rows |= found
    return rows, concepts


def _with_moved_words(lexicon: Lexicon, written: Analysis, workers: Workers) -> set[str]:
    units = Units(lexicon, written.revised(lambda _, m: m._replace(origin=Origin.GUESS)), hold=True)
    kept = {word.id: unit.kept for word, unit in zip(units.corpus.words, units.units, strict=True)}
    seen: dict = defaultdict(lambda: defaultdict(list))
    for a, b, probability in Iteration(Fitted.to(units, DefaultDetector(), [], workers)).pairs():
        for word, one, other in (a, kept[a.id], kept[b.id]), (b, kept[b.id], kept[a.id]):
            if one and other and (one.confidence or 0) > _SURE:
                seen[word, one.set_id][other.set_id].append(probability)
    # Known judgements or weights had shifted all probabilities.
    lowest = 0 if {"known", "weights"} & written.settings.keys() else _FAR_TOO_LOW
    concepts = set()
    for (word, own), sets in seen.items():
        means = {set_id: fmean(values) for set_id, values in sets.items()}
        if (fit := means.get(own, 0.5)) < lowest or max(means.values()) - fit > _FAR_BEHIND:
            concepts.add(word.concept)
    return concepts
