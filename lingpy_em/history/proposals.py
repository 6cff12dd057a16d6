"""The gaps of a proto-language, as rows of `lingpy-em fill`'s list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.data.word import Word
from lingpy_em.history.family import Family
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.reflex.field_list import PredictedSound, Prediction
from lingpy_em.reflex.witnesses import Witnesses

#: Set by hand: that the proto-language had a word that only one of its branches shows, or had it
#: beside one that the linguist has reconstructed for the concept.
DOUBTFUL = 0.3


def proposals(
    family: Family, language: str, words: Sequence[Word], witnesses: Witnesses
) -> Iterator[Prediction]:
    """Only for the sets that two daughters or more share."""
    model, guess, recorded = family.model, family.lineage.guess, defaultdict(list)
    if not (model and guess):
        return
    sites = model.sites
    for word in sorted(words, key=lambda word: word.segments):
        if word.language == language and word.usable and not word.is_prediction:
            recorded[word.concept].append(word)
    for number, (one, form) in enumerate(zip(sites.sets, family.protoforms, strict=False)):
        if form.probability is None:
            continue
        sounds, first = [], model.slots.starts[number]
        for slot, label in enumerate(family.lineage.words[number][0].labels):
            at_site = 0 < slot <= one.width
            if at_site or guess.labels[label]:
                candidates, shares = (x[first + slot] for x in guess.choices)
                cells = [
                    (sites.languages[n], "" if row[slot - 1] == GAP else row[slot - 1])
                    for n, row in (one.rows.items() if at_site else ())
                ]
                segments, share = guess.labels[label], shares[candidates == label].sum()
                sounds.append(PredictedSound(segments, float(share), witnesses.of(segments, cells)))
        others = [word for concept in form.concepts for word in recorded[concept]]
        yield Prediction(
            language,
            form.concepts,
            form.set_id,
            form.segments,
            form.probability,
            (1.0 if form.node == family.tree.name else DOUBTFUL) * (DOUBTFUL if others else 1.0),
            [(other, probability or 0.0) for _, other, probability in form.alternatives],
            others,
            None,
            list(one.members.values()),
            sounds,
        )
