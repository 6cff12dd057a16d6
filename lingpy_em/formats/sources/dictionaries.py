"""Telling sources that are dictionaries, whose glosses stay as they are, from lists of concepts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sources import ConceptMatch
from lingpy_em.data.word import share_concepts
from lingpy_em.formats.columns import headers
from lingpy_em.formats.tables.cells import written_forms

#: The longest questionnaires in use have about 1,500 concepts.
_MOST_CONCEPTS = 2_000
#: More words with one gloss are no synonyms, but kinds of one thing.
_MOST_SYNONYMS = 20
#: Across meanings, glosses need no matching. They get it only if the lists share so much,
#: or have so few concepts of their own.
_ONE_QUESTIONNAIRE = 0.8, 0.05
UNMATCHED_NOTE = "The sources are dictionaries, so their glosses were kept as they are"


def are_too_long(glosses: Mapping[str, Mapping[str, str]]) -> bool:
    """Whether two sources have more free glosses than any list has. To match them takes minutes.

    :param glosses: Those of each source, with any id in Concepticon.
    """
    return sum(list(own.values()).count("") > _MOST_CONCEPTS for own in glosses.values()) > 1


def are_dictionaries(
    sources: Mapping[str, Lexicon], matches: Sequence[ConceptMatch], across: bool
) -> bool:
    """Whether none is a comparative wordlist, and matching does not make one of them either.

    :param matches: They are empty if the sources were too long to be matched.
    :param across: Whether they are to be compared across meanings.
    """
    if not matches:
        return True
    if any(x.languages.names[1:] and x.has_concepts for x in sources.values()):
        return False
    concepts = {(x.source, x.gloss): x.concept for x in matches}
    words = ((name, word) for name, x in sources.items() for word in x.words if word.usable)
    cells = {(w.language, concepts[name, w.concept]) for name, w in words}
    return not (share_concepts(cells, *_ONE_QUESTIONNAIRE) if across else share_concepts(cells))


def with_kinds_apart(lexicon: Lexicon) -> Lexicon:
    """Where a dictionary serves as a list, each kind of "tree sp." is a concept."""
    if not lexicon.entries or lexicon.output:
        return lexicon
    uses = Counter(word[1:3] for word in lexicon.words if word.concept)
    spellings = zip(
        lexicon.table.cells(headers.ORTHOGRAPHY[0]), written_forms(lexicon), strict=True
    )
    words = [
        word._replace(concept=f"{word.concept} ({spelling or form})")
        if uses[word[1:3]] > _MOST_SYNONYMS
        else word
        for word, (spelling, form) in zip(lexicon.words, spellings, strict=True)
    ]
    return replace(lexicon, words=words)
