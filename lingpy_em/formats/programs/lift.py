"""LIFT, in which FLEx and WeSay export a lexicon. The names are those of its schema, `lift.rng`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from lingpy_em.formats.columns import headers
from lingpy_em.formats.programs.senses import Sense, sheet_of
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import check_file_size

_READ = (
    "lexical-unit", "citation", "pronunciation", "sense", "subsense", "gloss", "definition",
    "grammatical-info",
)  # fmt: skip
#: In a language's tag (BCP 47), these subtags mark IPA, and FLEx's names of sound files.
_IPA, _AUDIO = "-fonipa", "-x-audio"


def read_lift(path: Path) -> Sheet:
    check_file_size(path, path.stat().st_size)
    entries = [x for x in _entries(path) if "dateDeleted" not in x[1].attrib]
    tags = Counter(
        tag for _, entry in entries for tag in _texts(entry.iterfind("lexical-unit/form"))
    )
    spelt = next((tag for tag, _ in tags.most_common() if _IPA not in tag), "")
    senses, unread = [], Counter[str]()
    for number, (line, entry) in enumerate(entries, 1):
        written = _texts(entry.iterfind("citation/form")) | _texts(
            entry.iterfind("lexical-unit/form")
        )
        forms = {tag: texts[0] for tag, texts in written.items()}
        said = _texts(entry.iterfind("pronunciation/form"))
        spoken = [text for tag, text in forms.items() if _IPA in tag]
        spoken += [text for tag, texts in said.items() for text in texts if _IPA in tag]
        spoken += [text for texts in said.values() for text in texts if text not in forms.values()]
        spoken = list(dict.fromkeys(spoken))
        own = [*entry.iter("sense"), *entry.iter("subsense")]
        unread.update(x.tag for part in (entry, *own) for x in part if x.tag not in _READ)
        is_loan = any("borrow" in x.get("type", "").lower() for x in entry.iterfind("etymology"))
        every = _texts(entry.iterfind("lexical-unit/form")), _texts(entry.iterfind("citation/form"))
        rest = {x for found in every for texts in found.values() for x in texts}
        others = {
            headers.ENTRY[0]: entry.get("id") or entry.get("guid") or f"entry {number}",
            "OTHER_SPELLINGS": "; ".join(sorted(rest - {forms.get(spelt, ""), *spoken})),
            headers.LOAN[0]: "yes" if is_loan else "",
        }
        for sense in own or [Element("sense")]:
            meanings = _texts(sense.iterfind("gloss")), _texts(sense.iterfind("definition/form"))
            kind = "".join(x.get("value", "") for x in sense.iterfind("grammatical-info"))
            senses.append(Sense(line, forms.get(spelt, ""), spoken, *meanings, kind, others))
    return sheet_of(path, senses, unread)


def _entries(path: Path) -> Iterator[tuple[int, Element]]:
    """Each with the line on which it starts. It is whole once all have been given."""
    parser: XMLPullParser = XMLPullParser(["start"])
    try:
        for number, line in enumerate(path.read_bytes().splitlines(keepends=True), 1):
            parser.feed(line)
            for event in parser.read_events():
                if isinstance(element := event[-1], Element) and element.tag == "entry":
                    yield number, element
        parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: this LIFT file is damaged ({error}); export it again") from None


def _texts(forms: Iterable[Element]) -> dict[str, list[str]]:
    """By their language. A text may have spans within it."""
    found: dict[str, list[str]] = {}
    for form in forms:
        text = "".join(piece for x in form.iterfind("text") for piece in x.itertext()).strip()
        if text and _AUDIO not in form.get("lang", ""):
            found.setdefault(form.get("lang", ""), []).append(text)
    return found
