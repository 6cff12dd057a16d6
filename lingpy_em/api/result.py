"""What a detection found."""

from functools import cached_property
from typing import Any

from lingpy_em.align.correspondences import Correspondence
from lingpy_em.api.project import Project
from lingpy_em.api.summary import Doubt, changes_in, doubts_in
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.changes import Change
from lingpy_em.data.word import WordId
from lingpy_em.detect.cognate_candidates import CognateCandidate
from lingpy_em.detect.iteration import Iteration
from lingpy_em.phonetics.form import Form
from lingpy_em.support.files import PathName


class Detection(Iteration):
    """The result of a cognate detection: the sets, their alignments, and the evidence.

    You get it from `cognate_detect`. In a notebook, it shows its summary and its least certain
    words.

    Attributes
    ----------
    lexicon : Lexicon
        The words that were read.
    partial : bool
        Whether the sets are sets of morphemes.
    weights : tuple of Weight
        The correspondences that you gave to the model.

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> result.sets[1] == result.sets[2]  # English and German "hand"
    True
    >>> result.probability(1, 2) > 0.9
    True
    """

    def __init__(self, project: Project) -> None:
        super().__init__(project.fitted)
        self.project, self.weights = project, project.weights
        project.check_decisions()

    @cached_property
    def analysis(self) -> Analysis:
        """The sets as an `Analysis`, which also says whose judgement each is, and how sure."""
        return self.project.final_analysis(align=False)

    @property
    def groups(self) -> list[list[str]]:
        """The languages in their groups: the known families, or those with a shown connection."""
        return self.project.groups

    def __repr__(self) -> str:
        return f"<Detection: {self.summary().splitlines()[0]}>"

    @cached_property
    def history(self) -> list[Iteration]:
        """The state after each step of the model, as a list of `Iteration`. The last is this."""
        return [*(Iteration(self.project.fitted, n) for n in range(1, self.number)), self]

    def report(self, output: PathName | None = None, *, force: bool = False) -> str:
        """Make the report, which shows the evidence in one HTML page.

        Parameters
        ----------
        output : path, optional
            Where to write the page. The name must end in `.html`.
        force : bool, default=False
            Whether to replace a page that exists already.

        Returns
        -------
        str
            The page, as HTML.
        """
        return self.project.report(output, force=force)

    def _repr_html_(self) -> str:
        return self.project._repr_html_()

    def final_analysis(self, align: bool = True) -> Analysis:
        """Give the analysis as it is written to an output, with its settings.

        Parameters
        ----------
        align : bool, default=True
            Whether to add the alignments.

        Returns
        -------
        Analysis
            The sets, with their alignments if you asked for them.
        """
        return self.project.final_analysis(align)

    @property
    def alignments(self) -> dict[WordId, Form]:
        """For each word's id, its segments with the gaps (`-`) that align it with its set."""
        return self.project.alignments

    def counted_correspondences(self, language_a: str, language_b: str) -> list[Correspondence]:
        """Count the sound correspondences of two languages in the alignments.

        This is the table that the report shows, and that `export` writes. It has losses (∅) and
        tones too. Loans and predictions are not counted.

        Parameters
        ----------
        language_a : str
            The name of a language.
        language_b : str
            The name of another language.

        Returns
        -------
        list of Correspondence
            The most frequent comes first.
        """
        a, b = (self._corpus.languages[n] for n in self._two_languages(language_a, language_b))
        return self.project.correspondence_table.of_language(a, {b}).get(b, [])

    def candidates(self, word_id: WordId) -> list[CognateCandidate]:
        """List the words outside a word's set that are likeliest to be its cognates, and why.

        With `across_meanings` they may have any gloss. Otherwise they have the word's concept.

        Parameters
        ----------
        word_id : int or str
            The id of a word.

        Returns
        -------
        list of CognateCandidate
            The best word of each of up to five other sets, with the likeliest first. None has a
            probability below 0.02.
        """
        return self.project.candidates(word_id)

    def doubts(self) -> list[Doubt]:
        """List those of your judgements that the model doubts. None of them was changed.

        Returns
        -------
        list of Doubt
            The judgements with a confidence below 0.2, with the lowest first.
        """
        return doubts_in(self.project)

    def changes(self) -> list[Change]:
        """List what has changed since the earlier output that was the source of this run.

        Returns
        -------
        list of Change
            Each merge, split, moved word, new word and new id, concept by concept.

        Raises
        ------
        InputError
            If the source was not an earlier output with the same kind of sets.
        """
        return changes_in(self.project)

    @property
    def settings(self) -> dict[str, Any]:
        """A dictionary of all that decided the result, besides the data and the version."""
        return self.project.settings

    def summary(self) -> str:
        """Give the text that the command `lingpy-em detect` prints.

        Returns
        -------
        str
            A line about the data and the sets, then a line for each thing that you should know.
        """
        return self.project.summary()
