"""The options that several commands take."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

DATASET_HELP = (
    "A wordlist table (.tsv, .csv, .xlsx, .xls, .ods); a LIFT, Toolbox or ASJP file; a folder with "
    "a file for each language; or CLDF: a metadata file, its folder, a Lexibank repository's "
    "folder, a forms.csv, a cldfbench module or an installed dataset's id."
)

Options = dict[str, dict[str, Any]]

_WHOLE = {"type": int, "metavar": "N"}
_JOBS = {"jobs": _WHOLE | {"help": "Cores to use (default: all)."}}
_CLUSTER = {
    "scheduler": {"metavar": "ADDRESS", "help": "Send the work to a Dask cluster's workers."}
}
_COLUMN = {"action": "append", "metavar": "COLUMN"}
_READING: Options = {
    "reading": {"metavar": "FILE", "help": "Follow this reading, from `inspect --output`."},
    "layout": {
        "choices": ["long", "wide", "transposed"],
        "help": "A row for each word (long, the default); a column for each language (wide); "
        "or a row for each language (transposed).",
    },
    "sheet": {"metavar": "NAME", "help": "Of a workbook with several tables."},
    "header_row": {"metavar": "N", "help": "The header's row; two, as 2-3; or 0 for no header."},
    "language_column": _COLUMN
    | {"help": "The column of languages. A COLUMN is a header, or letters: C, C,E or C-H."},
    "concept_column": _COLUMN | {"help": "The column of concepts."},
    "form_column": _COLUMN | {"help": "The column of forms."},
    "set_column": _COLUMN | {"help": "The column of your own cognate sets."},
    "loan_column": _COLUMN | {"help": "The column that marks loans, with yes or no."},
    "donor_column": _COLUMN | {"help": "A column with the sources of loans: any text marks one."},
    "exclude_column": _COLUMN | {"help": "Do not read this column. It stays in the output."},
    "language_name": {
        "metavar": "NAME",
        "help": "Of a file with one language that it does not name.",
    },
    "set_ids": {
        "choices": ["per-list", "per-concept", "per-row", "after-forms", "starling"],
        "help": "Where the id of a set holds; per-row: each row of a wide table is a set.",
    },
    "zero": {"choices": ["set", "unjudged"], "help": "What the id 0 means (default: unjudged)."},
    "fill_down": {"action": "store_true", "help": "An empty concept or language is the one above."},
    "ipa": {"action": "store_true", "help": "All forms are IPA, whatever they look like."},
    "asjp": {"action": "store_true", "help": "The forms are in ASJP code."},
    "profile": {
        "metavar": "TABLE",
        "help": "An orthography profile, or a folder with one for each language.",
    },
    "exclude_language": {
        "action": "append",
        "metavar": "NAME",
        "help": "Leave this language unjudged. Give it again for each further one.",
    },
    "one_family": {
        "action": "store_true",
        "help": "Take all languages as related, whatever the test or a column FAMILY says.",
    },
    "concepts": {
        "metavar": "TABLE",
        "help": "Match the glosses of several sources so, as from `inspect --concepts-output`.",
    },
    "join": {
        "action": "append",
        "metavar": "LANGUAGE",
        "help": "Make one language of those that have this name in several sources.",
    },
}
_DETECTION: Options = {
    "model": {"choices": ["default", "paper"], "help": "paper is MacSween & Caines (2020)."},
    "partial": {"action": "store_true", "help": "Find sets of morphemes, not of whole words."},
    "across_meanings": {
        "action": "store_true",
        "help": "Let a set hold words with any glosses, as in dictionaries.",
    },
    "weights": {"metavar": "TABLE", "help": "Sound correspondences that you know of."},
    "threshold": {
        "type": float,
        "metavar": "P",
        "help": "Join words above this probability (0.45; dictionaries: 0.35; paper: 0.1).",
    },
    "cluster_method": {
        "choices": ["single", "upgma", "complete"],
        "help": "How words are joined (default: upgma; paper: single).",
    },
    "iterations": _WHOLE | {"help": "The number of EM iterations."},
    "seed": _WHOLE | {"help": "Draws the samples that measure chance."},
    **_JOBS,
    **_CLUSTER,
}
_PAPER: Options = {
    "prior": {"choices": ["dynamic", "fixed"], "help": "Whether the baseline is re-estimated."},
    "baseline": {"type": float, "metavar": "P", "help": "The prior probability of cognacy."},
    "smoothing": {"type": float, "metavar": "BETA", "help": "The smoothing of the M-step."},
    "alpha": {"choices": ["frequency", "uniform"], "help": "Where alpha starts."},
    "category_weights": {
        "type": float,
        "nargs": 6,
        "metavar": "W",
        "help": "Initial weights: identical, one feature apart, two, same syllabicity, gap, other.",
    },
}
_DECISIONS: Options = {
    "decisions": {
        "action": "append",
        "metavar": "FILE",
        "help": "A table of decisions, or a colleague's corrected output. Give it again for more.",
    },
}
_OWN_WORK: Options = {
    "known": {
        "nargs": "?",
        "const": True,
        "metavar": "COLUMN",
        "help": "Keep the sets of this column; with no column, the dataset's own. "
        "Your corrections of an earlier output are always kept.",
    },
    **_DECISIONS,
}
_LOANS: Options = {
    "donor": {
        "action": "append",
        "metavar": "LANGUAGE",
        "help": "Look for loans from this language of the list. Give it again for a further one.",
    },
}
_TEST: Options = {
    "group": {
        "action": "append",
        "nargs": "+",
        "metavar": "NAME",
        "help": "Give it twice, to test two groups as wholes. A NAME is a language or a family.",
    },
    **_JOBS,
}
_CHANGES: Options = {
    "changes": {
        "metavar": "FILE",
        "help": "List each merge, split and moved word since the earlier output in this table.",
    },
}
_ALIGNMENTS: Options = {
    "align": {"action": BooleanOptionalAction, "help": "Write alignments (default: yes)."},
}
_WHOSE: Options = {
    "sets": {
        "metavar": "WHOSE",
        "help": "expert, partial, completed, detected, anew or a column (default: what there is).",
    },
}
_SETS: Options = {**_WHOSE, **_DECISIONS, **_JOBS}
_EDITOR: Options = {
    "browser": {"action": BooleanOptionalAction, "help": "Start the browser (default: yes)."},
    "port": _WHOLE | {"help": "The port to listen on (default: any free one)."},
}
_LIST: Options = {
    "language": {
        "action": "append",
        "metavar": "NAME",
        "help": "Only this language. Give it again for each further one.",
    },
    "top": _WHOLE | {"help": "Only the first rows of the list (default: all)."},
    "all_sets": {
        "action": "store_true",
        "help": "Also predict the words that are hardly worth asking for.",
    },
}
_STEERING: Options = {
    "proto": {"metavar": "NAME", "help": "The language under which the list has your proto-forms."},
    "patterns": {"metavar": "FILE", "help": "An earlier patterns.tsv, with your proto-sounds."},
    "tree": {"metavar": "FILE", "help": "Your own tree, in the Newick or the NEXUS format."},
    "answers": {"metavar": "FILE", "help": "An earlier questions.tsv, with your proto-forms."},
    "laws": {"metavar": "FILE", "help": "A text file with your own sound laws, in their order."},
    "clade": {
        "action": "append",
        "metavar": "NAME=A,B",
        "help": "Name a clade of the tree. A language of that name is then its ancestor.",
    },
    "test_clade": {
        "action": "append",
        "metavar": "A,B",
        "help": "Give the evidence for and against this group of languages.",
    },
}
_ROOT: Options = {
    "outgroup": {
        "action": "append",
        "metavar": "NAME",
        "help": "Put the root between this language and the others. Give it again for a branch.",
    },
}
_PREDICTION: Options = {
    "model": {
        "choices": ["default", "inpainting", "neighbours"],
        "help": "inpainting and neighbours are those of Kirov, Sproat & Gutkin (2022).",
    },
    "save_model": {"metavar": "FILE.npz", "help": "Keep the model, to name it as TRAINING later."},
    "proportion": {
        "type": float,
        "nargs": "+",
        "metavar": "P",
        "help": "In a folder of datasets, predict only these proportions.",
    },
    "seed": _WHOLE | {"help": "For all that a neural model draws at random."},
    **_JOBS,
    **_CLUSTER,
}
_INPAINTING: Options = {
    "members": _WHOLE | {"help": "The networks that vote (default: 10)."},
    "epochs": _WHOLE | {"help": "Rounds of about 500 cognate sets (default: 40)."},
    "search": _WHOLE | {"help": "Try this many other choices of the next six for each network."},
    "embedding": _WHOLE | {"help": "The dimensions of a segment (default: 32)."},
    "kernel_width": _WHOLE | {"help": "The segments that a filter covers (default: 1)."},
    "filters": _WHOLE | {"help": "The filters of the convolution (default: 128)."},
    "dropout": {
        "type": float,
        "metavar": "P",
        "help": "(default: 0.25 to 0.6, by the data's size)",
    },
    "activation": {"choices": ["tanh", "relu", "leaky_relu"], "help": "(default: tanh)"},
    "rescale": {
        "choices": ["convolution", "input", "none"],
        "help": "What is scaled up for missing words (default: input).",
    },
}
_NEIGHBOURS: Options = {
    "preset": {
        "choices": ["N1-A", "N1-B", "N1-C", "N2"],
        "help": "One of the paper's submissions (default: N1-A).",
    },
    "steps": _WHOLE | {"help": "The training steps, in place of the preset's."},
}
_MATCHING: Options = {
    "concepts_output": {"metavar": "TABLE", "help": "Write the matching of their glosses."},
}
_GROUPS = {
    "several sources": _MATCHING,
    "reading": _READING,
    "detection": _DETECTION,
    "--model paper": _PAPER,
    "your judgements": _OWN_WORK,
    "loans": _LOANS,
    "the test": _TEST,
    "changes": _CHANGES,
    "alignments": _ALIGNMENTS,
    "sets": _SETS,
    "whose sets": _WHOSE,
    "the editor": _EDITOR,
    "your reconstructions": _STEERING,
    "the tree": _ROOT,
    "the list": _LIST,
    "prediction": _PREDICTION,
    "--model inpainting": _INPAINTING,
    "--model neighbours": _NEIGHBOURS,
}


def skip_catalogs(parser: ArgumentParser) -> None:
    """To look for Glottolog and the like, cldfbench makes a folder in a home that may refuse it."""
    parser.set_defaults(no_catalogs=True)


def add_datasets(parser: ArgumentParser) -> None:
    text = f"{DATASET_HELP} Several are joined into one list."
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help=text)


def add_output(parser: ArgumentParser, metavar: str, text: str, required: bool = True) -> None:
    parser.add_argument(
        "-o", "--output", metavar=metavar, required=required, default=SUPPRESS, help=text
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="Replace an earlier output, unless it holds your edits.",
    )


def add_options(parser: ArgumentParser, *titles: str) -> None:
    """Options that are not given stay out of the namespace, so the library's defaults hold."""
    skip_catalogs(parser)
    for title in titles:
        group = parser.add_argument_group(title)
        for name, definition in _GROUPS[title].items():
            group.add_argument("--" + name.replace("_", "-"), default=SUPPRESS, **definition)
    parser.set_defaults(em_options=["output", "force", *(n for t in titles for n in _GROUPS[t])])


def options(args: Namespace) -> dict[str, Any]:
    """Those of `add_output` and `add_options` that were given, as the library's keywords."""
    return {name: getattr(args, name) for name in args.em_options if name in args}
