"""The keywords that several public functions share, each declared and described once (PEP 692)."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, TypedDict, TypeVar, cast, get_args

from lingpy_em.data.decision import Decision
from lingpy_em.data.reading import Reading
from lingpy_em.data.weights import Weight
from lingpy_em.support.files import PathName

Function = TypeVar("Function", bound=Callable)
#: One name, or several.
Names = str | Sequence[str]
#: A table's path, or `Weight`s, or plain tuples in their order.
Weights = PathName | Iterable[Weight | tuple] | None
Decisions = PathName | Decision | Iterable[PathName | Decision]


class ReadingOptions(TypedDict, total=False):
    """These keywords say how a source is read.

    With several sources, each option for a table goes to the tables that need it.

    Attributes
    ----------
    reading : path, or Reading or list of Reading
        What each row and column of a table holds, as `inspect` writes or gives it. It is followed,
        and nothing is guessed.
    layout : "long", "wide" or "transposed"
        A long table has a row for each word. A wide table has a column for each language, and a
        transposed table has a row for each language.
    sheet : str
        The name of the sheet to read, if a workbook has several tables.
    header_row : int or str
        The number of the header's row; two, such as "2-3"; or 0 if the table has no header.
    language_column : str or list of str
        The column of languages, by its header or its letter. Several columns give one name
        together. In a wide table, these are the columns that hold languages, such as "C-H".
    concept_column : str or list of str
        The column of concepts. In a transposed table, these are the columns that hold concepts.
    form_column : str or list of str
        The column of forms. Under a header of two rows, give its header in the second row.
    set_column : str or list of str
        The column of your own cognate sets, or the columns of sets beside the words.
    loan_column : str or list of str
        The column in which you mark loans with yes or no.
    donor_column : str or list of str
        A column that names the source of each loan. Any text in it marks a loan.
    exclude_column : str or list of str
        A column that must not be read, or several. They stay in the output.
    language_name : str
        The name of the language, in a file that has only one and does not name it. By default, it
        is the name of the file.
    set_ids : "per-list", "per-concept", "per-row", "after-forms" or "starling"
        Whether the id of a set holds in the whole list, or starts anew for each concept. By
        default, the ids themselves show this. With "per-row", each row of a wide table is a set.
        With "after-forms", each form of a wide or transposed table ends in the id of its set.
        "starling" is as "per-concept", but a negative number only marks a loan.
    zero : "set" or "unjudged"
        What the id 0 means. By default, it marks a word that is not judged.
    fill_down : bool
        Whether an empty cell of a language or a concept means the one above it.
    ipa : bool
        Whether all forms are IPA, also those that seem to be a spelling, glosses or codes.
    asjp : bool
        Whether the forms are written in ASJP code, and not in IPA.
    profile : path
        An orthography profile that turns your spelling into IPA, or a folder with one profile for
        each language.
    exclude_language : str or list of str
        A language to leave unjudged, such as a proto-language; or several. Its words have no effect
        on the result.
    one_family : bool
        Whether to take all languages as related. By default, groups with no shown connection are
        kept apart, and so are the families that the dataset names.
    concepts : path
        With several sources, a table that matches their glosses, as `inspect` writes it.
    join : str or list of str
        A language that is in several sources, and is to be one language; or several such.
    """

    reading: PathName | Reading | Sequence[Reading] | None
    layout: str
    sheet: str | None
    header_row: int | str | None
    language_column: Names
    concept_column: Names
    form_column: Names
    set_column: Names
    loan_column: Names
    donor_column: Names
    exclude_column: Names
    language_name: str | None
    set_ids: str | None
    zero: str | None
    fill_down: bool
    ipa: bool
    asjp: bool
    profile: PathName | None
    exclude_language: Names
    one_family: bool
    concepts: PathName | None
    join: Names


class RunOptions(TypedDict, total=False):
    """These keywords say how the work is done. They change no result.

    Attributes
    ----------
    jobs : int
        The number of processor cores to use. By default, all are used. The result is the same.
    progress : bool
        Whether to show a progress bar.
    """

    jobs: int | None
    progress: bool


class DetectorOptions(TypedDict, total=False):
    """These keywords set the detector.

    Attributes
    ----------
    across_meanings : bool
        Whether a set may hold words with any glosses, as it must if you compare dictionaries.
    weights : path or list of Weight
        Sound correspondences that you know already. The model starts from them.
    threshold : float
        Words are put into one set if the probability that they are cognate is above this value. So
        a higher value gives smaller sets, unlike in LexStat. It is 0.45 in the default model,
        0.35 for dictionaries, and 0.1 in the paper's model.
    cluster_method : "single", "upgma" or "complete"
        Whether two groups of words are compared by their best pair, by the mean of all pairs, or by
        their worst pair. It is "upgma" in the default model, and "single" in the paper's model.
    iterations : int
        The number of EM iterations. It is 2 in the default model. In the paper's model it is 4, or
        5 with a fixed prior.
    seed : int
        The seed for the random samples of the default model. It is 0 unless you set it.
    prior : "dynamic" or "fixed"
        Paper's model only. With "dynamic", the default, the share of cognates is estimated again
        for each pair of languages. With "fixed" it stays at `baseline`.
    baseline : float
        Paper's model only. The probability that two words are cognate, before they are compared. It
        is 0.005 unless you set it.
    smoothing : float
        Paper's model only. The smoothing of the M-step, which is β in the paper. It is 0.0001
        unless you set it.
    alpha : "frequency" or "uniform"
        Paper's model only. Whether the probabilities of sounds in unrelated words start from their
        frequencies, or are all equal at first. It is "frequency" unless you set it.
    category_weights : CategoryWeights or six numbers
        Paper's model only. The weights that pairs of sounds have at the start.
    scheduler : str
        The address of a Dask scheduler. Its workers then do most of the work.
    """

    across_meanings: bool
    weights: Weights
    threshold: float | None
    cluster_method: str | None
    iterations: int | None
    seed: int | None
    prior: str | None
    baseline: float | None
    smoothing: float | None
    alpha: str | None
    category_weights: Sequence[float] | None
    scheduler: str | None


class JudgementOptions(TypedDict, total=False):
    """These keywords give a detection what you know.

    Attributes
    ----------
    known : str or bool
        The name of a column with your own cognate sets, or True for the dataset's own sets. They
        are kept as they are, and the model places the other words.
    donor : str or list of str
        A language of the list from which the others may have borrowed, or several. Each other word
        gets the probability that it is such a loan.
    decisions : path, or list of paths or of Decision
        Your decisions: a table of them, or an output that a colleague has corrected; or several.
        Where two files disagree, neither is followed.
    """

    known: str | bool | None
    donor: Names
    decisions: Decisions


class SetOptions(TypedDict, total=False):
    """These keywords choose the cognate sets to work with.

    Attributes
    ----------
    sets : str
        Which cognate sets to use. "expert" takes the dataset's own sets, and "partial" its own sets
        of morphemes. "completed" takes them too, and detects a set for each word that has none.
        "detected" takes the sets of an earlier run with your corrections, or else detects sets.
        "anew" detects them again, and keeps only your corrections. You can also name a column. By
        default, the dataset's own sets are used if it has any, and they are completed if more than
        a tenth of the words have none.
    decisions : path, or list of paths or of Decision
        Your decisions: a table of them, or an output that a colleague has corrected; or several.
        Where two files disagree, neither is followed.
    """

    sets: str | None
    decisions: Decisions


class HistoryOptions(TypedDict, total=False):
    """These keywords steer a reconstruction.

    Attributes
    ----------
    proto : str
        The name of the language under which the list has your own reconstructions.
    patterns : path
        An earlier `patterns.tsv`, in which you have set some proto-sounds under PROTO.
    tree : path
        Your own tree of the languages, in the Newick or the NEXUS format. With `outgroup`, its root
        is moved.
    outgroup : str or list of str
        The language that was the first to split off from the others; or a branch of several. The
        root of the tree is put there.
    clade : str, list of str, or dict
        A clade that the tree must have, with its name, as in "Tongic=Tongan,Niuean" or
        `{"Tongic": ["Tongan", "Niuean"]}`. If the list has a language of that name, its words are
        the forms of the clade's ancestor.
    test_clade : str or list of str
        A group whose evidence you want to see, as in "Tongan,Niuean".
    laws : path
        A text file with your own sound laws, in their order. They are held fixed.
    answers : path
        An earlier `questions.tsv`, in which you have typed some proto-forms under ANSWER.
    """

    proto: str | None
    patterns: PathName | None
    tree: PathName | None
    outgroup: Names
    clade: Names | Mapping[str, Names]
    test_clade: Names
    laws: PathName | None
    answers: PathName | None


class PredictorOptions(TypedDict, total=False):
    """These keywords set the neural predictors.

    Attributes
    ----------
    seed : int
        Neural models only. The seed for all random choices. It is 0 unless you set it.
    members : int
        Inpainting only. The number of networks that vote. It is 10 unless you set it.
    epochs : int
        Inpainting only. The number of training rounds, each of about 500 cognate sets. It is 40
        unless you set it.
    search : int
        Inpainting only. How many other choices of the next six settings each network tries. It is 0
        unless you set it.
    embedding : int
        Inpainting only. The number of dimensions of a segment. It is 32 unless you set it.
    kernel_width : int
        Inpainting only. The number of segments that a filter covers. It is 1 unless you set it.
    filters : int
        Inpainting only. The number of filters of the convolution. It is 128 unless you set it.
    dropout : float
        Inpainting only. The share of values that are dropped in training. Unless you set it, it is
        between 0.6 for a small table and 0.25 for a large one.
    activation : "tanh", "relu" or "leaky_relu"
        Inpainting only. The activation function. It is "tanh" unless you set it.
    rescale : "convolution", "input" or "none"
        Inpainting only. What is scaled up when words are missing. It is "input" unless you set it.
    preset : "N1-A", "N1-B", "N1-C" or "N2"
        Neighbours only. One of the four systems in the paper. It is "N1-A" unless you set it.
    steps : int
        Neighbours only. The number of training steps, in place of the preset's number.
    """

    seed: int | None
    members: int | None
    epochs: int | None
    search: int | None
    embedding: int | None
    kernel_width: int | None
    filters: int | None
    dropout: float | None
    activation: str | None
    rescale: str | None
    preset: str | None
    steps: int | None


GROUPS = (
    SetOptions, JudgementOptions, HistoryOptions, DetectorOptions, PredictorOptions, ReadingOptions,
    RunOptions,
)  # fmt: skip


class ForReading(ReadingOptions, RunOptions): ...


class ForSets(ForReading, SetOptions): ...


class ForHistory(ForSets, HistoryOptions): ...


class ForEvaluation(ForReading, DetectorOptions): ...


class ForDetection(ForEvaluation, JudgementOptions): ...


class ForProject(ForDetection, ForHistory): ...


class ForPrediction(PredictorOptions, RunOptions): ...


def among(options: Mapping[str, Any], *groups: Any) -> dict[str, Any]:
    """Pick the options of these groups. One that is None counts as not given."""
    names = (name for group in groups for name in group.__annotations__)
    return {name: options[name] for name in names if options.get(name) is not None}


def groups_of(function: Callable) -> list[Any]:
    """List the groups that a function takes as `**options`."""
    (keywords,) = get_args(inspect.get_annotations(inspect.unwrap(function))["options"])
    return [x for x in GROUPS if x.__annotations__.keys() <= keywords.__annotations__.keys()]


def takes_options(function: Function) -> Function:
    """Give each of the `**options` a place in the signature and in `help`, and refuse any other.

    Python itself does not check the keywords of `Unpack`.
    """
    groups, signature = groups_of(function), inspect.signature(function)
    *own, _ = signature.parameters.values()
    names = dict.fromkeys(name for group in groups for name in group.__annotations__)
    more = (name for name in names if name not in signature.parameters)
    own += [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in more]

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for name in keywords.keys() - {parameter.name for parameter in own}:
            raise TypeError(
                f"{function.__qualname__}() got an unexpected keyword argument {name!r}"
            )
        return function(*arguments, **keywords)

    checked.__signature__ = signature.replace(parameters=own)  # type: ignore[attr-defined]
    checked.__doc__ = "\n\n".join(inspect.cleandoc(x.__doc__ or "") for x in (function, *groups))
    return cast(Function, checked)
