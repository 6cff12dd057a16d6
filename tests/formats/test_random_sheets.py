"""One list in random layouts, with remarks, glosses and stray cells: it is read right, or it stops.

Nor does any cell go unreported.
"""

import csv
import random
import re
from collections import Counter

from lingpy_em import InputError, inspect, read
from lingpy_em.data.table import letters

GLOSSES = {
    "hand": "mano main", "water": "agua eau", "stone": "piedra pierre", "dog": "perro chien",
    "fire": "fuego feu", "tree": "árbol arbre", "eye": "ojo œil", "moon": "luna lune",
    "sun": "sol soleil", "fish": "pez poisson", "bird": "pájaro oiseau", "to eat": "comer manger",
    "night": "noche nuit", "blood": "sangre sang", "name": "nombre nom", "root": "raíz racine",
}  # fmt: skip
LANGUAGES = "Ika", "Lomu", "Old Sera", "Tovi", "Wela", "Nabe"
REMARKS = "ask again", "old word", "see the other list", "very rare", "from the old man"
SHEETS = 300


class RandomSheet:
    """It is built with a row for each concept, and may then be turned."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.languages = rng.sample(LANGUAGES, rng.randint(4, 6))
        self.concepts = rng.sample(list(GLOSSES), rng.randint(10, 16))
        self.words = {}
        for concept in self.concepts:
            roots = ["".join(map(rng.choice, ("ptkmnŋʔsl", "aeiouə") * 2)) for _ in range(2)]
            numbers = {}
            for language in self.languages:
                if rng.random() > 0.08:
                    root = rng.choice([0, 0, 1])
                    number = numbers.setdefault(root, len(numbers) + 1)
                    self.words[language, concept] = roots[root] + rng.choice(["", "n"]), number
        self.layout = rng.choice(["long", "wide", "wide", "transposed", "transposed"])
        ways = {"long": ["COGID", "Klasse"], "wide": ["beside", "below", "rows"]}
        self.sets = rng.choice([None, *ways.get(self.layout, ["beside", "below"])])
        self.rows = self._long() if self.layout == "long" else self._grid()
        self._add_stray_cells()

    def _maybe(self, share=0.35):
        return self.rng.random() < share

    def _remark(self):
        return self.rng.choice(REMARKS) if self._maybe(0.6) else ""

    def _long(self):
        header = ["Language", "Gloss", "IPA", self.sets, "Spanish", "Anmerkung"]
        rows = [
            [*key, form, str(number), GLOSSES[key[1]].split()[0], self._remark()]
            for key, (form, number) in self.words.items()
        ]
        kept = [0, 1, 2] + [3] * bool(self.sets) + [at for at in (4, 5) if self._maybe()]
        self.rng.shuffle(kept)
        return [[row[at] for at in kept] for row in (header, *rows)]

    def _grid(self):
        rng, is_wide = self.rng, self.layout == "wide"
        keys, tops = (self.concepts, self.languages)[:: 1 if is_wide else -1]
        corner = rng.choice(["", "Gloss", "Item"] if is_wide else ["", "Language", "Site"])
        numbered, noted = self._maybe(), self._maybe() and rng.choice(["Notes", "Anmerkung"])
        glossing = [n for n in (0, 1) if self._maybe()]
        names, label = ["Spanish", "français"], rng.choice(["", "{} #", "{} cog", "{}"])
        blocks = [tops] if is_wide or not self._maybe(0.25) else [tops[:5], tops[5:]]
        rows = [["A survey of our valley"]] if self._maybe() else []

        def line(key, pairs, before=None, number=""):
            cells = [x for pair in pairs for x in pair[: 1 + (self.sets == "beside")]]
            before = before or [""] * len(glossing) * is_wide
            return [number] * numbered + [key, *before, *cells]

        for block in blocks:
            before = [names[n] for n in glossing] * is_wide
            header = line(corner, [(x, label.format(x)) for x in block], before, "No")
            rows.append(header + [noted] * bool(noted and is_wide))
            if not is_wide:
                rows += (
                    line(names[n], [(GLOSSES[x].split()[n], "") for x in block]) for n in glossing
                )
            elif self._maybe():
                rows.append(line("Glottocode", [(f"{x[-3:].lower()}a1234", "") for x in block]))
            for number, key in enumerate(keys, 1):
                own = [self.words.get((x, key) if is_wide else (key, x), ("", "")) for x in block]
                own = [(form, str(set_id)) for form, set_id in own]
                before = [GLOSSES[key].split()[n] for n in glossing] if is_wide else []
                for one in sorted({x for _, x in own} - {""}) if self.sets == "rows" else [None]:
                    cells = [(form * (one in (None, x)), x) for form, x in own]
                    remark = [self._remark()] * bool(noted and is_wide)
                    rows.append(line(key, cells, before, str(number)) + remark)
                if self.sets == "below":
                    rows.append(line("", [(x, "") for _, x in own]))
        return rows

    def _add_stray_cells(self):
        width = max(map(len, self.rows))
        self.rows = [row + [""] * (width + 2 - len(row)) for row in self.rows]
        self.strays = {}
        for n in range(self.rng.choice([0, 0, 1, 2])):
            row, at = self.rng.randrange(4, len(self.rows)), width + n
            if self.rows[row][:2] != self.rows[0][:2] and any(self.rows[row][:2]):
                self.rows[row][at] = self.strays[f"{letters(at)}{row + 1}"] = f"check p. {n + 17}"

    def save(self, path):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=self.rng.choice("\t,;")).writerows(self.rows)
        return path

    def expected(self):
        sets = {}
        for (language, concept), (form, number) in self.words.items():
            key = (concept, number) if self.sets else None
            sets.setdefault(key, []).append((language, concept, form))
        return sorted(map(sorted, sets.values()))


def analysis_of(lexicon):
    sets = {}
    for word, own in zip(lexicon.words, lexicon.judgements().memberships, strict=True):
        if word.usable:
            key = own[0].set_id if own else None
            sets.setdefault(key, []).append((word.language, word.concept, word.spelling))
    return sorted(map(sorted, sets.values()))


def lost_cells(sheet, found):
    """Those that are neither in the table that an output would have, nor in the reading."""
    table, (reading,) = found.lexicon.table, found.readings
    kept = Counter(text for row in table.rows for text in row)
    kept.update(text for line in table.remarks for text in re.split("[\t,;]", line))
    kept.update(x for block in reading.blocks for y in block.columns for x in y.header.split(" / "))
    ids = {"1", "2"} if sheet.sets else set()  # they are compared as sets
    # A header that stands again unchanged is only a name.
    rows = [row for i, row in enumerate(sheet.rows) if row not in sheet.rows[:i] or not row[0]]
    return Counter(text for row in rows for text in row if text and text not in ids) - kept


def test_a_random_sheet_is_read_right_or_stops(tmp_path):
    outcomes = Counter()
    for seed in range(SHEETS):
        sheet = RandomSheet(seed)
        path, options = sheet.save(tmp_path / "list.csv"), {"layout": sheet.layout}
        try:
            assert analysis_of(read(path, **options)) == sheet.expected(), seed
            outcomes["right at once"] += 1
            found = inspect(path, **options)
        except InputError as error:
            assert "\n" not in str(error), seed
            found = inspect(path, output=tmp_path / f"{seed}.txt", **options)
            outcomes["right by the advice"] += 1
        assert analysis_of(read(path, reading=found.readings)) == sheet.expected(), seed
        assert not lost_cells(sheet, found), seed
        notes = "\n".join(found.lexicon.problems())
        for cell, text in sheet.strays.items():
            is_remark = any(text in line for line in found.lexicon.table.remarks)
            assert is_remark or text in notes or re.search(rf"not understood.*\b{cell}\b", notes), (
                seed
            )
    assert outcomes["right at once"] > SHEETS / 3 and outcomes["right by the advice"], outcomes
