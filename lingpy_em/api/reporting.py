"""Gathering what a report shows."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from lingpy_em.api.ancestry import Ancestry
from lingpy_em.api.guidance import daughters_in
from lingpy_em.api.sets import Placing
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.cognate_candidates import CognateCandidates
from lingpy_em.detect.iteration import Iteration
from lingpy_em.formats.edits.decided import notes_of
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.clades import Clade, with_names
from lingpy_em.report.page import make_page
from lingpy_em.report.subject import History, Step, Subject
from lingpy_em.support.errors import InputError

#: For more languages, reconstructing would take far longer than the rest of a report.
MAX_LANGUAGES_IN_HISTORY = 200
DRAFT = "The proto-forms are a draft, from the daughter languages alone."
STEERED = "A form with * is the linguist's. A form with ?* is a guess that follows those."


def page_of_sets(work: Work, ancestry: Ancestry, summary: list[str]) -> str:
    subject = subject_of(work, history_if_possible(work, ancestry), summary)
    last, is_anew = subject.weighed, work.start.placing == Placing.ALL_GUESSES
    earlier = [Iteration(work.fitted, n) for n in range(1, last.number)] if is_anew else []
    steps = [_step(iteration, bool(subject.experts)) for iteration in (*earlier, last)]
    return make_page(subject._replace(steps=steps))


def subject_of(work: Work, history: History, summary: list[str]) -> Subject:
    analysis, last, lexicon = work.final_analysis(), Iteration(work.fitted), work.lexicon
    # Experts' sets can only be compared with ours if the model has not seen them.
    experts = lexicon.given.sets[analysis.partial]
    if work.start.known:
        experts = Analysis.empty(analysis.words)
    last.analysis = analysis
    cells = written_forms(lexicon), notes_of(lexicon)
    return Subject(analysis, last, history, summary, *cells, [], experts, links_in(work))


def page_of_history(
    work: Work, ancestry: Ancestry, summary: list[str], settings: Mapping[str, Any]
) -> str:
    analysis = replace(work.analysis.exported(), settings=settings)
    history = _history(Groups(tree.languages for tree in ancestry.trees), ancestry)
    cells, nobody = (
        (written_forms(work.lexicon), notes_of(work.lexicon)),
        Analysis.empty(analysis.words),
    )
    weighed = Iteration(work.fitted)
    return make_page(
        Subject(analysis, weighed, history, summary, *cells, [], nobody, links_in(work))
    )


def links_in(work: Work) -> CognateCandidates | None:
    return work.cognate_candidates if work.model.across_meanings else None


def _step(iteration: Iteration, has_experts: bool) -> Step:
    cuts = iteration.analysis.cuts()
    return Step(
        iteration.model.step_name(iteration.number),
        len({m.set_id for _, m in iteration.units.placed_in(iteration.analysis)}),
        fmean(x for x in iteration.confidence.values() if x is not None),
        bcubed(iteration.lexicon, iteration.sets, cuts).all_words if has_experts else None,
    )


def _history(groups: Groups, ancestry: Ancestry) -> History:
    families = ancestry.families
    innovations = [x for own in ancestry.innovations for x in own.of_clades]
    remark = STEERED if any(x.is_steered for x in families) else DRAFT
    named = {*ancestry.guidance.clades, *ancestry.guidance.placed}
    return History(groups, ancestry.trees, families, innovations, remark, named)


def history_if_possible(work: Work, ancestry: Ancestry) -> History:
    groups, name, trees = work.grouping.of_descent, work.lexicon.table.name, list[Clade]()
    try:
        placed = ancestry.guidance.placed
        if len(daughters_in(work.lexicon, *placed)) + bool(placed) < 2:
            raise InputError("it takes two languages")
        trees = ancestry.first_trees
        if len(groups.of) > MAX_LANGUAGES_IN_HISTORY:
            raise InputError(
                f"a report has them for up to {MAX_LANGUAGES_IN_HISTORY} languages; "
                "for more, use lingpy-em reconstruct"
            )
        return _history(groups, ancestry)
    except InputError as error:
        with_names(trees)
        cause = str(error).removeprefix(f"{name}: ")
        return History(
            groups, trees, [], [], f"There are no proto-forms, patterns or laws: {cause}."
        )
