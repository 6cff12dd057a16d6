"""The headers that each column of a wordlist may go by, the preferred first."""

import re

ID = ("ID",)
LANGUAGE = (
    "DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGES", "LANGUAGE_ID", "LANGUAGE_NAME",
    "VARIETY", "DIALECT", "LANG", "LECT", "DOCULECT_ID", "GLOTTOCODE",
)  # fmt: skip
CONCEPT = (
    "CONCEPT", "GLOSS", "CONCEPTS", "PARAMETER_ID", "MEANING", "CONCEPT_ID", "CONCEPT_NAME",
    "PARAMETER", "CONCEPTICON_GLOSS", "ENGLISH_GLOSS", "GLOSSES", "MEANINGS",
)  # fmt: skip
#: Only in a table with a column of languages is this surely not one of them.
GLOSS_LANGUAGE = ("ENGLISH",)
SEGMENTS = ("TOKENS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTS")
IPA = ("IPA", "PHONETIC", "PHONEMIC", "PRONUNCIATION", "TRANSCRIPTION", "IPA_FORM")
FORM = ("FORM", "WORD", "COUNTERPART", "VALUE", "LEXEME", "FORMS", "WORDS")
ASJP = ("ASJP", "ASJP_CODE")
ORTHOGRAPHY = ("ORTHOGRAPHY", "SPELLING")

#: Ends the header of a column that is no language, in a table with a column for each.
NOT_A_LANGUAGE = re.compile(
    r"(?:^|[\W_])(notes?|comments?|remarks?|sources?|references?|pages?|cogids?|cognacy|loans?"
    r"|borrowed|gloss(?:es)?|concepts?|meanings?|(?:semantic.)?(?:fields?|domains?)|category|pos"
    r"|part.of.speech|word.class|concepticon.*|id|number|swadesh.*)\W*\d*$|^(?:#|no?\.|no|nr\.?|№)$",
    re.IGNORECASE,
)
