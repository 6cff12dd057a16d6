"""Writing the table of sound correspondences, in a form that `--weights` takes back."""

from collections.abc import Iterator

from lingpy_em.align.correspondences import Correspondence, CorrespondenceTable, Example
from lingpy_em.detect.default.known import weight_of_strength
from lingpy_em.phonetics.sounds import pronounce

HEADER = (
    "LANGUAGE_A", "SOUND_A", "LANGUAGE_B", "SOUND_B", "WEIGHT", "COUNT", "STRENGTH", "EXAMPLES",
)  # fmt: skip
EXAMPLES = 3


def correspondence_rows(table: CorrespondenceTable, language: str) -> Iterator[list[str]]:
    """Those of one language with each that follows it in the alphabet."""
    later = {other for other in table.languages if other > language}
    for other, found in table.of_language(language, later).items():
        examples = table.examples(language, other, EXAMPLES)
        for one in found:
            yield [
                *(language, one.sound_a, other, one.sound_b),
                *(_weight(one), str(one.count), f"{one.strength:.2f}"),
                "; ".join(dict.fromkeys(map(_example, examples[one.sound_a, one.sound_b]))),
            ]


def _weight(found: Correspondence) -> str:
    """None for what was seen only once, and none for a tone or a loss."""
    sounds = found.sound_a, found.sound_b
    is_weighed = found.count > 1 and all(pronounce((x,)).sounds == (x,) for x in sounds)
    return str(weight_of_strength(found.strength)) if is_weighed else ""


def _example(example: Example) -> str:
    a, b = example.member_a, example.member_b
    return f"{''.join(a.form)} : {''.join(b.form)} ‘{a.word.concept}’"
