"""The texts of the parameters that several public functions share, and putting them in place.

A function's own docstring describes only those that are its own, or that mean something else there.
"""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable)

_COMMON = """
source : path, lingpy.Wordlist, pycldf.Dataset or Lexicon
    The words: a table in a text file or a workbook, a CLDF dataset, the id of an installed
    dataset, or one of these objects. The source is never changed.
sets : str
    Which cognate sets to use. "expert" takes the dataset's own sets, and "partial" its own sets
    of morphemes. "completed" takes them too, and detects a set for each word that has none.
    "detected" takes the sets of an earlier run with your corrections, or else detects sets.
    You can also name a column. By default, the dataset's own sets are used if it has any, and
    they are completed if more than a tenth of the words have none.
language : str or list of str
    Work only on this language, or on these. By default, all languages are used.
outgroup : str or list of str
    The language that was the first to split off from the others; or a branch of several. The
    root of the tree is put there.
top : int
    Keep only this number of rows, from the top of the list.
force : bool
    Whether to replace an output that exists already. An output that holds your edits is kept.
layout : "long", "wide" or "transposed"
    A long table has a row for each word. A wide table has a column for each language, and a
    transposed table has a row for each language.
sheet : str
    The name of the sheet to read, if a workbook has several tables.
header_row : int or str
    The number of the header's row; two, such as "2-3"; or 0 if the table has no header.
language_column : str or list of str
    The column of languages, by its header or its letter. Several columns give one name together.
    In a wide table, these are the columns that hold languages, such as "C-H".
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
set_ids : "per-list", "per-concept" or "per-row"
    Whether the id of a set holds in the whole list, or starts anew for each concept. By default,
    the ids themselves show this. With "per-row", each row of a wide table is a set.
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
    Whether to take all languages as related. By default, groups with no shown connection are kept
    apart, and so are the families that the dataset names.
jobs : int
    The number of processor cores to use. By default, all are used. The result is the same.
scheduler : str
    The address of a Dask scheduler. Its workers then do most of the work.
progress : bool
    Whether to show a progress bar.
"""

DETECTION = """
model : "default" or "paper"
    The detector. "paper" is the model of MacSween & Caines (2020).
partial : bool
    Whether to find sets of morphemes, and not of whole words.
known : str or bool
    The name of a column with your own cognate sets, or True for the dataset's own sets. They
    are kept as they are, and the model places the other words.
weights : path or list of Weight
    Sound correspondences that you know already. The model starts from them.
donor : str or list of str
    A language of the list from which the others may have borrowed, or several. Each other word
    gets the probability that it is such a loan.
output : path
    Where to write the words with their sets. A name that ends in `.tsv` gives a wordlist, and
    any other name gives a CLDF folder.
changes : path
    Where to write a table of all merges, splits and moved words. The source must be an earlier
    output.
align : bool
    Whether to write alignments into the output.
threshold : float
    Words are put into one set if the probability that they are cognate is above this value. So
    a higher value gives smaller sets, unlike in LexStat. It is 0.45 in the default model, and
    0.1 in the paper's model.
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
    Paper's model only. The probability that two words are cognate, before they are compared.
    It is 0.005 unless you set it.
smoothing : float
    Paper's model only. The smoothing of the M-step, which is β in the paper. It is 0.0001
    unless you set it.
alpha : "frequency" or "uniform"
    Paper's model only. Whether the probabilities of sounds in unrelated words start from their
    frequencies, or are all equal at first. It is "frequency" unless you set it.
category_weights : CategoryWeights or six numbers
    Paper's model only. The weights that pairs of sounds have at the start.
"""

PREDICTION = """
model : "default", "inpainting" or "neighbours"
    The predictor. The last two are the neural models of Kirov, Sproat & Gutkin (2022). They
    need the extra `neural`, and take minutes.
force : bool
    Whether to replace files that exist already.
seed : int
    Neural models only. The seed for all random choices. It is 0 unless you set it.
members : int
    Inpainting only. The number of networks that vote. It is 10 unless you set it.
epochs : int
    Inpainting only. The number of training rounds, each of about 500 cognate sets. It is 40
    unless you set it.
search : int
    Inpainting only. How many other choices of the next six settings each network tries. It is
    0 unless you set it.
embedding : int
    Inpainting only. The number of dimensions of a segment. It is 32 unless you set it.
kernel_width : int
    Inpainting only. The number of segments that a filter covers. It is 1 unless you set it.
filters : int
    Inpainting only. The number of filters of the convolution. It is 128 unless you set it.
dropout : float
    Inpainting only. The share of values that are dropped in training. Unless you set it, it
    is between 0.6 for a small table and 0.25 for a large one.
activation : "tanh", "relu" or "leaky_relu"
    Inpainting only. The activation function. It is "tanh" unless you set it.
rescale : "convolution", "input" or "none"
    Inpainting only. What is scaled up when words are missing. It is "input" unless you set it.
preset : "N1-A", "N1-B", "N1-C" or "N2"
    Neighbours only. One of the four systems in the paper. It is "N1-A" unless you set it.
steps : int
    Neighbours only. The number of training steps, in place of the preset's number.
"""

_HEADING = "Parameters\n----------\n"


def documented(shared: str = "") -> Callable[[Function], Function]:
    """Complete a docstring's section "Parameters", in the order of the signature.

    :param shared: `DETECTION` or `PREDICTION`, if the function takes a model's settings.
    """

    def complete(function: Function) -> Function:
        if not function.__doc__:  # Python's option -OO drops docstrings
            return function
        before, _, rest = inspect.cleandoc(function.__doc__).partition(_HEADING)
        # The section ends at the next heading.
        own, after = re.split(r"(?m)^(?=\w+\n-+$)", rest, maxsplit=1)
        entries = _entries(_COMMON) | _entries(shared) | _entries(own)
        lines = [
            f"{name} : {entries[name][0]}{_default(parameter)}\n{entries[name][1]}"
            for name, parameter in inspect.signature(function).parameters.items()
            if name != "self"
        ]
        function.__doc__ = f"{before}{_HEADING}{''.join(lines)}\n{after}"
        return function

    return complete


def _entries(section: str) -> dict[str, tuple[str, str]]:
    """By name, the type and the indented text."""
    found = re.findall(r"(?m)^(\w+) : (.+)\n((?: .+\n)+)", section)
    return {name: (kind, text) for name, kind, text in found}


def _default(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return ""
    if parameter.default in (None, (), ""):
        return ", optional"
    return f", default={parameter.default!r}".replace("'", '"')
