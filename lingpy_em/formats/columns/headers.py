"""The headers that each column of a wordlist may go by, the preferred first."""

import re
from collections.abc import Iterable

from lingpy_em.data.table import header_key

ID = ("ID",)
LANGUAGE = (
    "DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGES", "LANGUAGE_ID", "LANGUAGE_NAME",
    "VARIETY", "DIALECT", "LANG", "LECT", "DOCULECT_ID", "GLOTTOCODE",
)  # fmt: skip
CONCEPT = (
    "CONCEPT", "CONCEPTS", "PARAMETER_ID", "GLOSS", "MEANING", "CONCEPT_ID", "CONCEPT_NAME",
    "PARAMETER", "CONCEPTICON_GLOSS", "ENGLISH_GLOSS", "GLOSSES", "MEANINGS", "GLOSS_ENGLISH",
)  # fmt: skip
#: In our outputs, the concepts are where LingPy looks for them.
LINGPY_CONCEPT = ("CONCEPT", "GLOSS", "CONCEPTS")
#: Beside a column of languages.
DIALECT = ("DIALECT", "VARIETY")
LANGUAGE_ID = ("LANGUAGE_ID", "DOCULECT_ID", "GLOTTOCODE")
#: Only in a table with a column of languages is this surely not one of them.
GLOSS_LANGUAGE = ("ENGLISH",)
SEGMENTS = ("TOKENS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTS")
IPA = (
    "IPA", "PHONETIC", "PHONEMIC", "PRONUNCIATION", "TRANSCRIPTION", "IPA_FORM", "FORM_IPA",
    "IPA_TRANSCRIPTION", "PHONETIC_FORM", "PHONETIC_TRANSCRIPTION",
)  # fmt: skip
FORM = ("FORM", "WORD", "COUNTERPART", "VALUE", "LEXEME", "FORMS", "WORDS")
ASJP = ("ASJP", "ASJP_CODE")
TRANSCRIPTIONS = SEGMENTS + IPA + ASJP
ORTHOGRAPHY = ("ORTHOGRAPHY", "SPELLING")
PARTIAL = ("COGIDS", "PARTIAL_COGNACY")
SETS = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNACY", *PARTIAL)
LOAN = ("LOAN", "BORROWED")
NOTE = ("NOTE", "NOTES", "COMMENT", "COMMENTS", "REMARK", "REMARKS")
CONCEPTICON = ("CONCEPTICON_ID", "CONCEPTICON")
PART_OF_SPEECH = ("PART_OF_SPEECH", "POS", "PS", "WORD_CLASS", "GRAMMATICAL_CATEGORY")
#: The rows with one name here, and with one form, are the senses of one entry of a dictionary.
ENTRY = ("ENTRY", "ENTRY_ID")
#: These stand beside the sounds in a dictionary, and are no further languages.
OF_DICTIONARY = (*ENTRY, "HEADWORD", "LEMMA", "DEFINITION")
FAMILY = ("FAMILY", "LANGUAGE_FAMILY")
#: Linguists write glosses in these too, but pysem knows too few of them to tell.
CONTACT_LANGUAGES = (
    "Indonesian", "Malay", "Tok Pisin", "Bislama", "Swahili", "Hausa", "Vietnamese", "Hindi",
    "Nepali", "Dutch", "Italian", "Latin",
)  # fmt: skip
DONOR, DOUBT, ALIGNMENT = "DONOR", "DOUBT", "ALIGNMENT"

#: Any column with a transcription, as IE-CoR's `Phonemic_Segments` and UraLex's `item_IPA`.
PHONETIC = re.compile(
    r"((item|form|word|lexeme|broad|narrow)[\W_])?(ipa|phonetic|phonemic|phon)([\W_](form|segments|tokens|transcription))?",
    re.IGNORECASE,
)
SEGMENTED = re.compile("(?i)segments|tokens|tokenized")

#: In a table with a column for each language, the headers of other columns. Those of the second
#: kind count only alone or at the end, and short ones not at all: `no` and `id` are languages too.
NOT_A_LANGUAGE = re.compile(
    r"(?<![^\W_])(not[ea]s?|comments?|remarks?|gloss(es)?|meanings?|concept(s|icon)?|cogids?|cognacy"
    r"|cognates?|etymology|swadesh|semantic)(?![^\W\d_])"
    r"|(?<![^\W_])(sources?|references?|pages?|loans?|borrowed|domain|category|part.of.speech|class"
    r"|spelling|orthography|examples?|date|speaker|audio|checked)\W*\d*$"
    r"|^((?-i:ID|POS)|.*_id|dialect|lang)$",
    re.IGNORECASE,
)
#: Likewise where each concept has a column. Most of the words above can be concepts.
NOT_A_CONCEPT = re.compile(
    r"notes|comments?|remarks?|sources|references?|subgroup|dialect|variety"
    r"|cogids?|cognacy|spelling|orthography|loans?|(?-i:ID)",
    re.IGNORECASE,
)
#: Of a row or a column that tells about the languages. Those of the second kind can be concepts.
CODE_OF_LANGUAGE = re.compile(r"(?i)glottocode|glottolog|iso[\W\d]*(code)?|latitude|longitude")
ABOUT_LANGUAGE = re.compile(
    r"(?i)(source|reference|speaker|consultant|informant|collector|village|island|location|place"
    r"|region|country|family|branch|(sub)?group|dialect|date|year|note|comment|total)s?:?|\w+ by:?"
)
#: Above codes, these may mean sets, or loans. They may also mean much else.
MAY_BE_SETS = re.compile(
    r"(?i)(cog(nate|n|set)?s?|set|class)([\W_]*(id|set|class|no|nr|code)s?)?\W*"
)
#: These leave no doubt, so a column of codes that has one is never a mere remark.
NAMES_SETS = re.compile(r"(?i)(cog(nate|n)?[\W_]*)?sets?(?![^\W\d_])|cog(nate)?s?\W*$")
MAY_BE_LOANS = re.compile(r"(?i)loan.*|borrow.*")
#: Of a column that names the set of a whole row.
ROOT = re.compile(r"(?i)(?<![^\W_])(roots?|etym(on|a)|proto.?forms?|reconstructions?)$")


def is_among(header: str, *lists: Iterable[str]) -> bool:
    key = header_key(header)
    return any(key == header_key(name) for names in lists for name in names)


def has_role(header: str) -> bool:
    """Whether a table with a row for each word would read this column."""
    others = ID, GLOSS_LANGUAGE, SEGMENTS, IPA, FORM, ASJP, SETS, LOAN, (DOUBT, ALIGNMENT)
    return is_among(header, LANGUAGE, CONCEPT, *others) or bool(PHONETIC.fullmatch(header))
