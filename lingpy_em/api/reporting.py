"""Gathering what a report shows besides the sets: the trees, and the family's history."""

from dataclasses import replace

from lingpy_em.api.ancestry import ancestors_in, families_of, trees_of
from lingpy_em.data.analysis import Analysis, Membership
from lingpy_em.data.groups import Groups
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.iteration import Iteration
from lingpy_em.history.clades import Clade, with_names
from lingpy_em.report.subject import History
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers

#: For more languages, reconstructing would take far longer than the rest of a report.
MAX_LANGUAGES_IN_HISTORY = 200
DRAFT = "The proto-forms are a draft, from the daughter languages alone."
STEERED = "A form with * is the linguist's. A form with ?* is a guess that follows those."


def history_of(lexicon: Lexicon, analysis: Analysis, groups: Groups, workers: Workers) -> History:
    """If the list has one proto-language, its forms steer the others."""
    ancestors, trees = ancestors_in(lexicon), list[Clade]()
    proto = ancestors[0] if len(ancestors) == 1 else None
    try:
        if len(groups.of.keys() - set(ancestors)) < 2:
            raise InputError("it takes two languages besides a proto-language")
        trees = trees_of(lexicon, groups.parted(analysis), groups, None, workers)
        if len(groups.of) > MAX_LANGUAGES_IN_HISTORY:
            raise InputError(
                f"{lexicon.table.name}: a report has them for up to {MAX_LANGUAGES_IN_HISTORY} "
                "languages; for more, use lingpy-em reconstruct"
            )
        families = families_of(lexicon, analysis, trees, proto, workers).found
    except InputError as error:
        with_names(trees, {})
        cause = str(error).removeprefix(f"{lexicon.table.name}: ")
        return History(groups, trees, [], f"There are no proto-forms, patterns or laws: {cause}.")
    return History(groups, trees, families, STEERED if proto else DRAFT)


def with_confidences(analysis: Analysis, weighed: Iteration) -> Analysis:
    """:param weighed: A detection that has kept these sets, and may have placed further words."""
    found = weighed.analysis.by_place()

    def revise(row: int, m: Membership) -> Membership:
        other = found.get((row, m.span[0]), m)
        return m._replace(confidence=other.confidence, next_best=other.next_best)

    return replace(analysis.revised(revise), mergers=weighed.analysis.mergers)
