"""The probability that a word is a loan of a named donor's word for the same concept.

If the donor is of another family, any true likeness is a loan. If it is a relative, most are
inherited, and a loan must show itself by lacking a sound change (see `Layers`). A network weighs
each case. Where the families are not known, a third weighs which case it is, from the whole list.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_em.align.multiple import CognateForms
from lingpy_em.align.sets import align_forms
from lingpy_em.data.analysis import PROBABLE_LOAN, Analysis, Origin, SuspectedLoan
from lingpy_em.data.sharing import Sharing
from lingpy_em.detect.corpus import Corpus, candidate_pairs
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.loans.layers import INHERITED, LOANS, Layers, Trimmed
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, logistic
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_from
from lingpy_em.support.workers import Workers

#: `python -m training.loans` fitted them.
SHIPPED = Path(__file__).with_name("donors.npz")
#: These tell a stranger from a relative. Regular changes do not, since loans are adapted too.
LANGUAGE_INPUTS = (
    "share_of_cognates", "log_share_of_cognates", "usual_cognate", "usual_probability",
    "usual_loan_by_column", "usual_log_columns",
)  # fmt: skip
INPUTS = (
    "cognate", "loan_at_first", "inherited_at_first", "loan", "inherited", "loan_over_inherited",
    "missed_inherited_changes", "missed_changes", "closeness", "closeness_beyond_usual",
    "log_columns", "dropped", "added",
    "in_relatives", "in_relatives_beyond_usual", "share_with_relatives",
    "share_of_loans", "share_of_changes", "usual_closeness", "spread_of_closeness",
    *LANGUAGE_INPUTS,
)  # fmt: skip
#: From this probability on, the donor counts as a stranger.
_LIKELY = 0.5
#: A word that is less probably cognate with the donor's is not looked at.
LEAST = 0.02
#: From this probability on, a word is given its source and a reason.
SHOWN = 0.1
#: A language's branch has those that share this much more with it than either does with the donor.
_NEARER = 0.1
_LACKING = 0.25
_SEEM_UNRELATED = "; the two languages seem unrelated"
_FITS = "its sounds would also fit an inherited word"


class Candidates(NamedTuple):
    """The words of one language that resemble a donor's. All words are places in the corpus."""

    words: Indices
    sources: Indices
    inputs: Floats
    layers: Layers

    @property
    def of_languages(self) -> Floats:
        """The one row of `LANGUAGE_INPUTS`."""
        return self.inputs[:1, -len(LANGUAGE_INPUTS) :]


class Suspicions(NamedTuple):
    #: Each recorded word of the other languages has one, by its row.
    loans: dict[int, SuspectedLoan]
    #: These are the languages that were taken for each donor's relatives.
    relatives: dict[str, list[str]]


class LoanNetworks(NamedTuple):
    #: These two correct the `first_guess` at a word: for a donor of another family, and a relative.
    from_stranger: Network
    from_relative: Network
    #: The log odds that the donor is of another family.
    is_stranger: Network

    def chance_of_stranger(self, candidates: Candidates) -> float:
        return float(logistic(self.is_stranger(candidates.of_languages))[0, 0])

    def probabilities(self, candidates: Candidates, stranger: float) -> Floats:
        """:param stranger: The probability that the donor is of another family."""
        inputs = candidates.inputs
        foreign, related = (logistic(first_guess(inputs) + x(inputs)[:, 0]) for x in self[:2])
        p = stranger * foreign + (1 - stranger) * related
        # A word that fits the inherited correspondences stays below one half, however alike it is.
        return np.where(candidates.layers.lacks_change | (stranger >= _LIKELY), p, p / (1 + p))


#: The names of each network's inputs.
NETWORK_INPUTS = dict(zip(LoanNetworks._fields, (INPUTS, INPUTS, LANGUAGE_INPUTS), strict=True))


class Donors:
    def __init__(
        self, corpus: Corpus, families: Mapping[str, str], shares: Doubles, workers: Workers
    ) -> None:
        """:param shares: Of cognates, for each two of the corpus's languages."""
        self._shares = shares
        self._corpus, self._families, self._shipped = corpus, families, load_shipped()
        similarity, roles = self._shipped.similarity, self._shipped.roles
        self._pairs = LanguagePairs(corpus, KnownSounds(corpus, []), similarity, roles, 0, workers)
        self._similarity = similarity.table(self._pairs.sounds)

    def _resembling(self, donor: int, language: int) -> tuple[Indices, Indices, Floats, int]:
        """Each word with its best source and their probability; and the words that have any."""
        corpus, (a, b) = self._corpus, sorted((donor, language))
        pairs = candidate_pairs(corpus.numbered[a].concepts, corpus.numbered[b].concepts, False)
        pairs = pairs + corpus.language_starts[[a, b], None]
        sources, words = pairs if a == donor else pairs[::-1]
        evidence = self._pairs.evidence(np.array([[a, b]]), DefaultDetector.iterations)
        cognate = logistic(self._shipped.pair_network(evidence)[:, 0])
        order = np.argsort(-cognate, kind="stable")
        best = order[np.unique(words[order], return_index=True)[1]]
        kept = best[cognate[best] >= LEAST]
        return words[kept], sources[kept], cognate[kept], len(best)

    def _in_relatives(self, donor: int, language: int, words: Indices) -> tuple[Doubles, float]:
        """How far each word has cognates in the language's own branch, which an inherited word
        would have too; and that branch's share of cognates. The nearest may share its loans.
        """
        own, theirs = self._shares[language], self._shares[donor]
        nearer = np.flatnonzero(own > np.maximum(theirs, own[donor]) + _NEARER)
        branch = [x for x in nearer[np.argsort(own[nearer], kind="stable")] if x != language]
        chosen = sorted({branch[k] for k in (0, len(branch) // 2, -1)} if branch else ())
        corpus, sums, counts = self._corpus, np.full(len(words), 0.05), np.full(len(words), 0.1)
        for relative in chosen:
            found, _, cognate, _ = self._resembling(relative, language)
            sums[np.isin(words, found)] += cognate[np.isin(found, words)]
            counts += np.isin(corpus.concept_of[words], corpus.numbered[relative].concepts)
        return sums / counts, own[chosen].mean() if chosen else 0.0

    def candidates(self, donor: int, language: int) -> Candidates | None:
        corpus = self._corpus
        if not corpus.word_pairs[min(donor, language), max(donor, language)]:
            return None
        words, sources, cognate, compared = self._resembling(donor, language)
        if not len(words):
            return None
        forms = [[corpus.spoken[i].sounds for i in x] for x in zip(sources, words, strict=True)]
        pairs = [Trimmed.of(*rows) for rows in align_forms(list(map(CognateForms, forms)))]
        layers = Layers(
            pairs,
            cognate,
            (corpus.symbols(donor)[:-1], corpus.symbols(language)[:-1]),
            self._similarity[np.ix_(corpus.inventories[donor], corpus.inventories[language])],
            self._pairs.languages[language].frequencies,
        )
        columns = np.array([len(x.columns) for x in pairs])
        closeness = (layers.at_first[LOANS] - layers.at_first[INHERITED]) / columns
        weights = cognate**2 / (cognate @ cognate)
        usual = weights @ closeness
        in_relatives, share_with_relatives = self._in_relatives(donor, language, words)
        log_odds = np.log((cognate + 1e-3) / (1.001 - cognate))
        share = (cognate.sum() + 1) / (compared + 10)
        inputs = (
            log_odds,
            *layers.at_first,
            *layers.at_last,
            layers.at_last[LOANS] - layers.at_last[INHERITED],
            *layers.missed_changes,
            closeness,
            closeness - usual,
            np.log(columns),
            [x.dropped for x in pairs],
            [x.added for x in pairs],
            in_relatives,
            in_relatives - weights @ in_relatives,
            share_with_relatives,
            layers.share,
            layers.changed,
            usual,
            np.sqrt(weights @ (closeness - usual) ** 2),
            share,
            np.log(share),
            weights @ log_odds,
            cognate @ cognate / cognate.sum(),
            weights @ (layers.at_first[LOANS] / columns),
            weights @ np.log(columns),
        )
        rows = np.stack(np.broadcast_arrays(*inputs), 1).astype(np.float32)
        return Candidates(words, sources, rows, layers)

    def loans(self, donor: int, language: int) -> tuple[dict[int, SuspectedLoan], bool]:
        """Give the language's possible loans by their rows, and whether it counts as a relative."""
        found: dict[int, SuspectedLoan] = {}
        if not (candidates := self.candidates(donor, language)):
            return found, False
        rows, layers, networks = self._corpus.rows, candidates.layers, _networks()
        one, other = (self._families.get(self._corpus.languages[x]) for x in (donor, language))
        is_known = one is not None and other is not None
        stranger = float(one != other) if is_known else networks.chance_of_stranger(candidates)
        for n, p in enumerate(networks.probabilities(candidates, stranger).tolist()):
            if stranger >= _LIKELY:
                reason = layers.regularity(n) + ("" if is_known else _SEEM_UNRELATED)
            else:
                reason = layers.contrast(n) if layers.lacks_change[n] else _FITS
                if candidates.inputs[n, INPUTS.index("in_relatives")] < _LACKING:
                    reason += "; its nearer relatives lack the word"
            shown = (rows[candidates.sources[n]], reason) if p >= SHOWN else (None, "")
            found[rows[candidates.words[n]]] = SuspectedLoan(p, *shown)
        return found, stranger < _LIKELY


def first_guess(inputs: Floats) -> Floats:
    """At the log odds of a loan. A network corrects it."""
    return inputs[:, 0] - 3


def suspected_loans(
    analysis: Analysis,
    donors: Sequence[str],
    families: Mapping[str, str],
    inherited: Collection[int],
    workers: Workers,
) -> Suspicions:
    """The linguist's marks win over the model.

    :param inherited: The rows that the linguist has marked as no loans.
    """
    corpus = Corpus([x._replace(segments=()) if x.is_prediction else x for x in analysis.words])
    shares, names = Sharing.of(analysis, corpus.languages).shares, corpus.languages
    model = Donors(corpus, families, shares, workers.silent())
    found = {x: SuspectedLoan(0.0) for x in corpus.rows if analysis.words[x].language not in donors}
    others = [n for n, name in enumerate(names) if name not in donors]
    tasks = [(n, other) for n, name in enumerate(names) if name in donors for other in others]
    results = workers.map(lambda x: model.loans(*x), tasks, "Looking for loans")
    relatives: dict[str, list[str]] = {name: [] for name in donors}
    for (donor, language), (loans, is_relative) in zip(tasks, results, strict=True):
        found.update((row, x) for row, x in loans.items() if x.probability > found[row].probability)
        relatives[names[donor]] += [names[language]] * is_relative
    marked = {row: _by_marks(analysis, row, x, row in inherited) for row, x in found.items()}
    return Suspicions(marked, relatives)


def _by_marks(
    analysis: Analysis, row: int, loan: SuspectedLoan, is_inherited: bool
) -> SuspectedLoan:
    if analysis.is_loan(row, analysis.words[row].span):
        if loan.probability < PROBABLE_LOAN:
            return SuspectedLoan(1.0, None, "you have marked it as a loan, from whatever source")
        return SuspectedLoan(
            1.0, loan.source, "you have marked it as a loan; the source is a guess"
        )
    if is_inherited:
        return SuspectedLoan(0.0, None, "you have marked it as inherited")
    if loan.source is None:
        return loan
    own, theirs = analysis.memberships[row], analysis.memberships[loan.source]
    shared = [m for m in theirs if any(m.set_id == x.set_id for x in own)]
    if any(m.loan for m in shared):
        return SuspectedLoan(0.0, None, "you have marked the donor's word as a loan from this set")
    # A linguist's own ids often start anew for each family, so only a correction parts the two.
    if not shared and all(m.origin in (Origin.CHECKED, Origin.CHANGED) for m in (*own, *theirs)):
        return SuspectedLoan(0.0, None, "you have put it in another set than the donor's word")
    return loan


@cache
def _networks() -> LoanNetworks:
    arrays = load_arrays(SHIPPED)
    return LoanNetworks(*(network_from(x, arrays, names) for x, names in NETWORK_INPUTS.items()))
