"""Editing an output of ours as a linguist would, in either format."""

import csv
import re

from lingpy_em import cognate_detect, read

LANGUAGES = "English", "German", "Swedish", "Italian", "French"
#: Model-labelled.
FORMS = {
    "hand": "hænd hant hand mano mɛ̃",
    "foot": "fʊt fuːs fuːt pjɛde pje",
    "fish": "fɪʃ fɪʃ fɪsk peʃːe pwasɔ̃",
    "dog": "dɒɡ hʊnt hɵnd kane ʃjɛ̃",
    "night": "naɪt naxt natː nɔtːe nɥi",
    "rainbow": "reɪn-boʊ reːɡən-boːɡən rɛŋn-boːɡɛ arko-baleno aʁk-ɑ̃-sjɛl",
}
DUTCH = dict(zip(FORMS, ["hɑnt", "vut", "vɪs", "ɦɔnt", "nɑxt", "reːɣən-boːx"], strict=True))
WORDS = "DOCULECT\tCONCEPT\tIPA\n" + "".join(
    f"{language}\t{concept}\t{form}\n"
    for concept, forms in FORMS.items()
    for language, form in zip(LANGUAGES, forms.split(), strict=True)
)
#: For each concept, the set of each language's word. Model-labelled.
SETS = dict(zip(FORMS, ["11122", "11111", "11111", "12222", "11111", "11134"], strict=True))
NUMBERINGS = "numbers", "per-concept", "text"


def with_own_sets(numbering="numbers"):
    """Give `WORDS` a column COGID, with ids such as 11, or with "per-concept" or "text" ids."""
    ids = [
        {"numbers": f"{n}{k}", "per-concept": k, "text": f"{concept}{k}"}[numbering]
        for n, (concept, sets) in enumerate(SETS.items(), 1)
        for k in sets
    ]
    cells = zip(WORDS.splitlines(), ["COGID", *ids], strict=True)
    return "".join(f"{line}\t{set_id}\n" for line, set_id in cells)


def _load(path, delimiter):
    lines = path.read_text("utf-8-sig").splitlines()
    quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    rows = (line for line in lines if not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter=delimiter, quoting=quoting))


def _store(path, rows, delimiter, encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        header = list(dict.fromkeys(name for row in rows for name in row))
        writer = csv.DictWriter(file, header, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def _as_spreadsheet(rows, rng):
    """In another order, and with what a German Excel makes of numbers, times and formulas."""

    def saved(text):
        if re.fullmatch(r"\d\.\d\d", text):
            return text.replace(".", ",").rstrip("0").rstrip(",")
        if time := re.fullmatch(r"(\d+):(\d+)", text):
            return f"{int(time[1]):02}:{int(time[2]):02}"
        return {"true": "WAHR", "false": "FALSCH"}.get(text, "#NAME?" if text[:2] == "- " else text)

    return [
        {name: saved(text) for name, text in row.items()} for row in rng.sample(rows, len(rows))
    ]


class Wordlist:
    """A `.tsv` output. A word goes by its language and concept."""

    def __init__(self, path):
        self.path, self.rows = path, _load(path, "\t")
        self.column = "COGIDS" if "EMIDS" in self.rows[0] else "COGID"

    def row(self, language, concept):
        return next(x for x in self.rows if (x["DOCULECT"], x["CONCEPT"]) == (language, concept))

    def sets(self, *word):
        return self.row(*word)[self.column].split()

    def put(self, word, ids):
        self.row(*word)[self.column] = " ".join(ids)

    def withhold(self, *word):
        self.put(word, ["0"])

    def delete(self, *word):
        self.rows.remove(self.row(*word))

    def mark(self, word, text):
        self.row(*word)["CHECKED"] = text

    def alignment(self, *word):
        return self.row(*word).get("ALIGNMENT", "").strip()

    def align(self, word, text):
        self.row(*word)["ALIGNMENT"] = text

    def mend(self, word, form):
        self.row(*word)["IPA"] = form

    def mend_segments(self, word, segments):
        self.row(*word)["TOKENS"] = segments

    def add(self, language, concept, form):
        self.rows.append({"DOCULECT": language, "CONCEPT": concept, "IPA": form})

    def save(self, rng=None):
        """Without our comments; and if there is anything to draw from, as a spreadsheet would."""
        if rng is None:
            _store(self.path, self.rows, "\t")
        else:
            how = rng.choice([(";", "utf-8-sig"), (",", "utf-8"), ("\t", "utf-16")])
            _store(self.path, _as_spreadsheet(self.rows, rng), *how)
        return self.path


class Dataset:
    """The same for a CLDF folder."""

    def __init__(self, path):
        self.path = path
        self.forms, self.cognates, self.languages = (
            _load(path / f"{name}.csv", ",") for name in ("forms", "cognates", "languages")
        )

    def form(self, *word):
        return next(x for x in self.forms if (x["Language_ID"], x["Parameter_ID"]) == word)

    def rows(self, *word):
        return [row for row in self.cognates if row["Form_ID"] == self.form(*word)["ID"]]

    def sets(self, *word):
        return [row["Cognateset_ID"] for row in self.rows(*word)]

    def put(self, word, ids):
        for row, set_id in zip(self.rows(*word), ids, strict=True):
            row["Cognateset_ID"] = set_id

    def withhold(self, *word):
        self.cognates = [row for row in self.cognates if row not in self.rows(*word)]

    def delete(self, *word):
        self.withhold(*word)
        self.forms.remove(self.form(*word))

    def mark(self, word, text):
        for row in self.rows(*word):
            row["Checked"] = text

    def alignment(self, *word):
        return " + ".join(row["Alignment"] for row in self.rows(*word)).strip(" +")

    def align(self, word, text):
        for row, piece in zip(self.rows(*word), text.split(" + "), strict=True):
            row["Alignment"] = piece

    def mend(self, word, form):
        self.form(*word)["Form"] = form

    def mend_segments(self, word, segments):
        self.form(*word)["Segments"] = segments

    def add(self, language, concept, form):
        if all(row["ID"] != language for row in self.languages):
            self.languages.append({"ID": language, "Name": language})
        number = max(int(row["ID"]) for row in self.forms) + 10
        self.forms.append(
            {"ID": str(number), "Language_ID": language, "Parameter_ID": concept, "Form": form}
        )

    def save(self, rng=None):
        cognates = _as_spreadsheet(self.cognates, rng) if rng else self.cognates
        _store(self.path / "cognates.csv", cognates, rng.choice(",;") if rng else ",", "utf-8-sig")
        _store(self.path / "forms.csv", self.forms, ",")
        _store(self.path / "languages.csv", self.languages, ",")
        return self.path


def opened(path):
    return Wordlist(path) if path.suffix else Dataset(path)


class Project:
    """Rounds of detecting and editing. `sheet` is the last output, open for edits."""

    def __init__(self, folder, suffix, words=WORDS, **options):
        self.folder, self.suffix, self.options, self.rounds = folder, suffix, options, 0
        (folder / "words.tsv").write_text(words, "utf-8")
        self._detect(folder / "words.tsv", suffix, options)

    def _detect(self, source, suffix, options):
        self.rounds += 1
        path = self.folder / f"round{self.rounds}{suffix}"
        self.result = cognate_detect(source, output=path, **options)
        self.sheet = opened(path)
        return self.result

    def rerun(self, suffix=None, rng=None, **options):
        suffix = self.suffix if suffix is None else suffix
        return self._detect(self.sheet.save(rng), suffix, self.options | options)


def memberships(analysis):
    """By language and concept."""
    words = zip(analysis.words, analysis.memberships, strict=True)
    return {(word.language, word.concept): found for word, found in words}


def judged(path, partial=False):
    """The words that count as the linguist's, each with its sets."""
    found = memberships(read(path).judgements(partial))
    return {word: [m.set_id for m in own] for word, own in found.items() if own}


def whole(concept):
    return {(language, concept) for language in LANGUAGES}


def meaning(lexicon):
    """Give all that a stored output says, as `meanings.json` has it."""
    ids, analysis = [str(word.id) for word in lexicon.words], lexicon.analysis(lexicon.partial)
    return {
        "partial": lexicon.partial,
        "families": lexicon.families,
        "segments": {str(word.id): " ".join(word.segments) for word in lexicon.words},
        "sets": dict(zip(ids, analysis.labels(), strict=True)),
        "origins": {
            key: " ".join(m.origin.value for m in found)
            for key, found in zip(ids, analysis.memberships, strict=True)
            if any(m.is_edited for m in found)
        },
        "alignments": {
            ids[row]: " ".join(m.given_alignment) for row, m in analysis if m.given_alignment
        },
        "loans": [ids[row] for row in sorted(lexicon.loans())],
        "inherited": [ids[row] for row in sorted(lexicon.inherited)],
    }


def without_guesses(found):
    judged = [key for key, origin in found["origins"].items() if "withheld" not in origin]
    return found | {"sets": {key: found["sets"][key] for key in judged}}
