"""The headers that each column of a wordlist may go by, the preferred first."""

import re

ID = ("ID",)
LANGUAGE = (
    "DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGES", "LANGUAGE_ID", "LANGUAGE_NAME",
    "VARIETY", "DIALECT", "LANG", "LECT", "DOCULECT_ID", "GLOTTOCODE",
)  # fmt: skip
CONCEPT = (
    "CONCEPT", "GLOSS", "CONCEPTS", "PARAMETER_ID", "MEANING", "CONCEPT_ID", "CONCEPT_NAME",
    "PARAMETER", "CONCEPTICON_GLOSS", "ENGLISH_GLOSS", "GLOSSES", "MEANINGS", "GLOSS_ENGLISH",
)  # fmt: skip
#: Only in a table with a column of languages is this surely not one of them.
GLOSS_LANGUAGE = ("ENGLISH",)
SEGMENTS = ("TOKENS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTS")
IPA = (
    "IPA", "PHONETIC", "PHONEMIC", "PRONUNCIATION", "TRANSCRIPTION", "IPA_FORM", "FORM_IPA",
    "IPA_TRANSCRIPTION", "PHONETIC_FORM", "PHONETIC_TRANSCRIPTION",
)  # fmt: skip
FORM = ("FORM", "WORD", "COUNTERPART", "VALUE", "LEXEME", "FORMS", "WORDS")
ASJP = ("ASJP", "ASJP_CODE")
ORTHOGRAPHY = ("ORTHOGRAPHY", "SPELLING")

#: In a table with a column for each language, the headers of other columns. Those of the second
#: kind count only alone or at the end, and short ones not at all: `no` and `id` are languages too.
NOT_A_LANGUAGE = re.compile(
    r"(?<![^\W_])(not[ea]s?|comments?|remarks?|gloss(es)?|meanings?|concept(s|icon)?|cogids?|cognacy"
    r"|swadesh|semantic)(?![^\W\d_])"
    r"|(?<![^\W_])(sources?|references?|pages?|loans?|borrowed|domain|category|part.of.speech|class"
    r"|spelling|orthography|examples?|date|speaker|audio|checked)\W*\d*$"
    r"|^((?-i:ID|POS)|.*_id|dialect|lang)$",
    re.IGNORECASE,
)
