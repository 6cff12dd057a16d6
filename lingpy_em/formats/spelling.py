"""How a wordlist's forms are written. This is IPA; `asjp` and `orthography` have the others."""

from lingpy_em.cognate_table import Form
from lingpy_em.formats import headers
from lingpy_em.sounds import segment_ipa
from lingpy_em.variants import SEPARATORS, variants


class Spelling:
    #: Those of the column of forms, the preferred first.
    headers: tuple[str, ...] = headers.IPA + headers.FORM
    separators = SEPARATORS
    #: Whether it is a mistake to ask for it where every word has segments.
    must_apply = False

    def check_languages(self, languages: set[str]) -> None:
        """Refuse what names a language that the data lacks."""

    def variants(self, cell: str) -> list[str]:
        return variants(cell, self.separators)

    def segment(self, variant: str, language: str) -> Form:
        return segment_ipa(variant)

    def given(self, column: list[Form]) -> list[Form]:
        """The segments that the file itself has."""
        return column

    def is_loan(self, cell: str) -> bool:
        return False

    def notes(self) -> list[str]:
        """On the forms that were segmented, a sentence each."""
        return []
