from collections import Counter
from itertools import combinations

import lingpy
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pycldf import Dataset

from lingpy_em import InputError, cognate_detect, evaluate, read
from lingpy_em.data.word import Word
from lingpy_em.detect.default.sample import FEWEST_CONCEPTS
from testbed.data import lexicon_of
from testbed.subsets import judged
from tests.helpers import EXAMPLE, SMALL, family, rows_of

FORMS = st.sampled_from(["p a t", "p a t", "b a d", "k i", "k i + p a t", "m u ⁵⁵", "?", ""])
ROWS = st.tuples(
    st.sampled_from("ABC"), st.sampled_from("xy"), FORMS, st.sampled_from([0, 0, 1, 2, -2, 70])
)
ANCHOR = [(language, concept, "t a", 0) for language in "ABC" for concept in "zwvu"]


@given(
    st.lists(ROWS, max_size=12),
    st.sampled_from(["single", "upgma", "complete"]),
    st.booleans(),
    st.sampled_from([0.01, 0.45, 0.99]),
)
@example([("A", "x", "", 2)], "single", True, 0.01)
def test_no_known_judgement_is_ever_changed(rows, method, partial, threshold):
    rows = ANCHOR + rows
    # In a partial detection, a compound's first morpheme is given set 1.
    ids = [(1, n) if partial and "+" in form and n else (n,) for *_, form, n in rows]
    words = [Word(0, language, concept, tuple(form.split())) for language, concept, form, _ in rows]
    lexicon = lexicon_of(
        "any", [(w, " ".join(map(str, n))) for w, n in zip(words, ids, strict=True)]
    )
    options = {"partial": partial, "cluster_method": method, "threshold": threshold}
    result = cognate_detect(lexicon, known="COGID", **options)
    found = [s if partial else (s,) for s in result.sets.values()]
    # The ids are copied, so ask the clusters themselves too.
    kept = [unit.kept and unit.kept.set_id for unit in result.units.units]
    units = zip(result._corpus.words, kept, result._labels, strict=True)
    for (a, a_label, a_set), (b, b_label, b_set) in combinations(units, 2):
        if a_label and b_label and a.concept == b.concept:
            assert (a_label == b_label) == (a_set == b_set)
    for word, given_ids, got in zip(words, ids, found, strict=True):
        assert got == given_ids or not any(given_ids)
        # An unjudged word joins a set of its concept, or gets an id that the expert never used.
        theirs = {
            abs(n)
            for w, own in zip(words, ids, strict=True)
            for n in own
            if w.concept == word.concept
        }
        assert {abs(n) for n in got} & {abs(n) for own in ids for n in own} <= theirs | {0}


def judged_family(label):
    lexicon = family(60)
    return lexicon_of(
        "part",
        [
            (w, label(w, gold))
            for w, gold in zip(lexicon.words, lexicon.judgements().labels(), strict=True)
        ],
    )


def test_a_new_language_joins_the_experts_sets():
    lexicon = judged_family(lambda word, gold: "" if word.language == "Gamma" else gold)
    sets, truth = cognate_detect(lexicon, known=True).sets, family(60).judgements().labels()
    old = {
        w.concept
        for w, gold in zip(lexicon.words, lexicon.judgements().labels(), strict=True)
        if gold == "old"
    }
    right = [
        (sets[word.id] == "old") == (gold == "old" and word.concept in old)
        for word, gold in zip(lexicon.words, truth, strict=True)
        if word.language == "Gamma"
    ]
    assert sum(right) >= 57


def test_it_learns_how_finely_the_expert_splits():
    def joined(**options):
        # This expert joins nothing, in the half of the concepts that they judged.
        lexicon = judged_family(lambda w, gold: "" if int(w.concept[1:]) % 2 else w.language)
        sets = cognate_detect(lexicon, **options).sets
        rest = [w for w in lexicon.words if int(w.concept[1:]) % 2]
        return sum(sets[a.id] == sets[b.id] for a, b in combinations(rest, 2))

    assert joined(known=True) < joined() / 2


@pytest.mark.parametrize("concepts", [1, 5, 30])
@pytest.mark.parametrize("label", [lambda word: "all", lambda word: word.language])
def test_corrections_of_one_kind_leave_the_other_concepts_as_they_are(concepts, label):
    plain = cognate_detect(family(60))
    sets = plain.cognate_sets().values()
    is_merger = label(plain.lexicon.words[0]) == "all"
    # They merge where we have split the most, or split where we have not.
    sizes = Counter(words[0].concept for words in sets)
    chosen = sorted(sizes, key=lambda concept: sizes[concept], reverse=is_merger)[:concepts]
    result = cognate_detect(
        judged_family(lambda w, _: label(w) * (w.concept in chosen)), known=True
    )
    before, after = (
        {tuple(x) for x in found.cognate_sets().values() if x[0].concept not in chosen}
        for found in (plain, result)
    )
    assert after == before
    assert "They did not change the other concepts" in result.summary()


def test_errors_where_we_had_no_doubt_are_no_fair_sample():
    def label(word, gold):
        number = int(word.concept[1:])
        return word.language if number == 1 else "all" * (number % 4 == 0 and number in mixed)

    words = judged(family(160))
    mixed = {int(word.concept[1:]) for word, gold in words if gold != "old"}
    result = cognate_detect(lexicon_of("part", [(w, label(w, x)) for w, x in words]), known=True)
    assert len({word.concept for word, x in words if label(word, x)}) > FEWEST_CONCEPTS
    assert "They did not change the other concepts" in result.summary()


def test_a_few_sure_judgements_do_not_make_it_join_everything():
    lexicon = judged_family(
        lambda w, gold: gold if gold == "old" and w.language in "AlphaBeta" else ""
    )
    known, plain = (len(cognate_detect(lexicon, known=k).cognate_sets()) for k in (True, None))
    assert known >= 0.9 * plain


@pytest.mark.parametrize("mark", ["-1\t", "1\tyes"])
def test_a_loan_teaches_no_correspondences(save, mark):
    rows = [f"A\tc{n}\tp {v} q\t1\t\nB\tc{n}\tp {v} q\t{mark}\n" for n, v in enumerate("aiuaiu")]
    rows.append("A\tlast\tm a\t1\t\nB\tlast\tm a\t1\t\n")
    result = cognate_detect(
        save("DOCULECT\tCONCEPT\tTOKENS\tCOGID\tLOAN\n" + "".join(rows)), known=True
    )
    assert {found.sound_a for found in result.correspondences("A", "B")} <= {"m", "a", "-"}


def test_a_wrong_judgement_is_doubted_and_kept(save):
    path = save(EXAMPLE.read_text("utf-8").replace("mano\t2\n", "mano\t3000\n", 1))
    result = cognate_detect(path, known="COGID")
    assert result.sets[5] == 3000
    assert 5 in [doubt.word.id for doubt in result.doubts()[:3]]
    assert "Italian mano ‘hand’ (id 5) in set 3000" in result.summary()


def test_a_cldf_datasets_own_sets_keep_their_ids(data, tmp_path):
    source = data / "cldf" / "birchallchapacuran"
    cognate_detect(source, known=True, output=tmp_path / "out")
    pairs = []
    for folder in source, tmp_path / "out":
        dataset = Dataset.from_metadata(folder / "cldf-metadata.json")
        pairs.append({(row["Form_ID"], row["Cognateset_ID"]) for row in dataset["CognateTable"]})
    assert pairs[0] <= pairs[1] and dataset.validate()
    assert read(tmp_path / "out").judgements().labels() == read(source).judgements().labels()


@pytest.mark.parametrize("partial", [False, True])
def test_neither_row_order_nor_cores_have_a_bearing(partial):
    lexicon = judged_family(lambda word, gold: gold * (word.language != "Gamma"))
    rows = list(zip(lexicon.words, lexicon.judgements().labels(), strict=True))
    one = cognate_detect(lexicon, known=True, partial=partial, jobs=1)
    other = cognate_detect(lexicon_of("turned", rows[::-1]), known=True, partial=partial, jobs=2)
    assert list(one.sets.values()) == list(other.sets.values())[::-1]
    assert list(one.confidence.values()) == list(other.confidence.values())[::-1]


def test_on_a_wordlist(save):
    wordlist = lingpy.Wordlist(
        str(save(SMALL.replace("hant\t1", "hant\t0").replace("hænd\t1", "hænd\t9")))
    )
    wordlist.cluster(method="em", known="cogid")
    assert [wordlist[i, "emid"] for i in range(1, 7)] == [9, 9, 2, 3, 3, 3]


def test_an_experts_columns_stay(save, tmp_path):
    cognate_detect(save(SMALL), known=True, output=tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv")[2]
    assert (row["COGID"], row["EMID"], row["EM_ALIGNMENT"]) == ("2", "2", "m a n o")
    assert not {"ALIGNMENT", "CHECKED", "EM_COGID"} & row.keys()


def test_what_cannot_be_known(save):
    with pytest.raises(InputError, match=r"no column 'COGDI' .* .did you mean 'COGID'"):
        cognate_detect(EXAMPLE, known="COGDI")
    with pytest.raises(TypeError, match="unexpected keyword argument 'known'"):
        evaluate(EXAMPLE, known="COGID")
    with pytest.raises(InputError, match="EMID holds guesses"):
        cognate_detect(save(SMALL.replace("COGID", "EMID")), known="EMID")
    compound = save(SMALL.replace("mano\t2", "ma-no\t2 4"))
    with pytest.raises(InputError, match="row 4: an id for each morpheme needs --partial"):
        cognate_detect(compound, known=True)
    with pytest.raises(InputError, match="row 4: --partial needs a known id for each"):
        cognate_detect(save(SMALL.replace("mano\t2", "mano\t2 4")), known=True, partial=True)
