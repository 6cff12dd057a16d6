"""LingRex's patterns (List 2019) and reconstructions (List, Forkel & Hill 2022), on our sets."""

import time
from collections.abc import Collection
from typing import Any

from lingrex.copar import CoPaR
from lingrex.reconstruct import PatternReconstructor

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import TONE, VOWEL, kind_of, sound_of
from lingpy_em.align.sites import Sites, symbol_of
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.support.quiet import no_log_or_bars
from testbed.protoforms import ProtoList

_MISSING, _TARGET = "Ø", "proto"


def _structure(symbol: str) -> str:
    return {VOWEL: "V", TONE: "T"}.get(kind_of(sound_of(symbol)), "C")


def copar(sites: Sites) -> tuple[list[tuple[dict[int, str], int]], float]:
    """On our alignments: each pattern's cells with its size, and the seconds."""
    rows: dict[int, list[Any]] = {
        0: ["doculect", "concept", "ipa", "tokens", "cogid", "alignment", "structure"]
    }
    for number, one in enumerate(sites.sets, 1):
        for language, row in one.rows.items():
            cells = [GAP if x in (GAP, "+") else symbol_of(x) for x in row]
            tokens = [x for x in cells if x != GAP]
            rows[len(rows)] = [
                f"L{language}",
                str(number),
                "",
                tokens,
                number,
                cells,
                list(map(_structure, tokens)),
            ]
    with no_log_or_bars():
        found = CoPaR(rows, ref="cogid", minrefs=2, fuzzy=False)
        start = time.perf_counter()
        found.get_sites()
        found.cluster_sites()
        seconds = time.perf_counter() - start
    numbers = [int(name[1:]) for name in found.cols]
    patterns = [
        (
            {n: x.replace(GAP, LOSS) for n, x in zip(numbers, cells, strict=True) if x != _MISSING},
            len(own),
        )
        for (_, cells), own in found.clusters.items()
    ]
    return patterns, seconds


def reconstructions(source: ProtoList, given: Collection[int]) -> list[tuple[Form, Form]]:
    """With its own classifier and alignments: each other expert's form, with LingRex's."""
    sets = source.sites.sets
    words = {
        number: {
            f"L{n}": [x for x in row if x not in (GAP, "+")] for n, row in sets[number].rows.items()
        }
        for number in source.experts
    }
    rows: dict[int, list[Any]] = {0: ["doculect", "concept", "form", "tokens", "cogid"]}
    for number in given:
        for name, tokens in (*words[number].items(), (_TARGET, list(source.experts[number]))):
            rows[len(rows)] = [name, str(number), "".join(tokens), tokens, number + 1]
    pairs = []
    with no_log_or_bars():
        model = PatternReconstructor(rows, _TARGET, ref="cogid", fuzzy=False)
        model.fit()
        for number in sorted(source.experts.keys() - given):
            known = {name: x for name, x in words[number].items() if name in model.languages}
            form = model.predict(list(known.values()), list(known)) if known else []
            pairs.append((source.experts[number], tuple(form)))
    return pairs
