"""Ids that a linguist has copied from our results into a list that had no sets.

That is how they enter proto-forms: only the words of that one language then have ids.
"""

from collections.abc import Collection
from dataclasses import replace

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.model import Detector
from lingpy_em.detect.units import Units
from lingpy_em.support.workers import Workers


def with_cited_sets(
    lexicon: Lexicon, own: Analysis, unused: Collection[str], model: Detector, workers: Workers
) -> Analysis:
    """Add the sets that the list gets without that language, if the ids are theirs.

    Ids of the linguist's own making would seldom be those of a detected set of the same concept.
    """
    with_ids = {lexicon.words[row].language for row, _ in own} - set(unused)
    others = {word.language for word in lexicon.words if word.usable} - {*with_ids, *unused}
    if lexicon.output or len(with_ids) != 1 or len(others) < 2:
        return own
    empty = Analysis.empty(lexicon.words), Analysis.empty(lexicon.words, True)
    plain = replace(lexicon, given=lexicon.given._replace(sets=empty))
    no_sets = replace(empty[own.partial], loans=own.loans)
    units = Units.holding(plain, no_sets, unused={*unused, *with_ids})
    if len(units.corpus.concepts) == len({word[1:3] for word in units.corpus.words}):
        return own  # the other languages share no concept
    detected = Iteration(Fitted.to(units, model, [], workers)).analysis
    concepts = detected.concepts()
    fitting = [own.words[row].concept in concepts.get(m.set_id, ()) for row, m in own]
    if 2 * sum(fitting) <= len(fitting):
        return own
    pairs = zip(own.memberships, detected.memberships, strict=True)
    return replace(own, memberships=[theirs or ours for theirs, ours in pairs])
