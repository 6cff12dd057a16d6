"""What holds for every model."""

import pytest

from lingpy_em import InputError, Weight, bcubed, cognate_detect, read
from testbed.data import lexicon_of
from testbed.subsets import judged
from tests.helpers import EXAMPLE, SMALL, family, shuffled_text


@pytest.mark.parametrize("partial", [False, True])
def test_a_word_that_was_compared_with_no_other_language_has_no_confidence(save, model, partial):
    alone = "7\tEnglish\tpear\tpɛə\t4\n8\tGerman\tplum\tflaum\t5\n9\tGerman\tplum\ttsvɛtʃə\t6\n"
    found = cognate_detect(save(SMALL + alone), model, partial=partial)
    assert [key for key, x in found.confidence.items() if x is None] == [7, 8, 9]
    assert all(found.sets.values()) and "their concept: 3 (‘pear’, ‘plum’)" in found.summary()


def test_a_judgement_is_not_doubted_for_lack_of_a_confidence(save):
    found = cognate_detect(save(SMALL + "7\tEnglish\tpear\tpɛə\t4\n"), known=True)
    assert found.confidence[7] is None and 7 not in [doubt.word.id for doubt in found.doubts()]


def test_sound_laws_and_sets_are_found(model):
    lexicon = family()
    result = cognate_detect(lexicon, model)
    assert bcubed(lexicon, result.sets).all_words.f > 0.93
    for a, b, x, y in [("Alpha", "Gamma", "k", "r"), ("Gamma", "Beta", "r", "x")]:
        assert next(c for c in result.correspondences(a, b) if c.sound_a == x).sound_b == y
    assert sum(result.parameters("Alpha", "Beta").theta.values()) == pytest.approx(1)


def test_row_order_does_not_matter(model, save):
    text = EXAMPLE.read_text("utf-8") + "900\tEnglish\tdog\thaʊnd\t\n901\tEnglish\tdog\tdɒg\t"
    before, after = (cognate_detect(save(x), model) for x in (text, shuffled_text(text)))
    assert after.sets == before.sets
    assert list(after.pairs()) == list(before.pairs())


def test_names_do_not_matter(model):
    words = judged(family(60, syllables=2))  # 20 languages are more than the survey takes
    words = [
        (w._replace(language=f"{w.language}{n}", segments=w.segments[n % 2 :]), gold)
        for n in range(5)
        for i, (w, gold) in enumerate(words)
        if i % 7 != n
    ]
    renamed = [
        (w._replace(language=w.language[::-1], concept=w.concept[::-1]), gold) for w, gold in words
    ]
    one, other = (cognate_detect(lexicon_of("x", x), model) for x in (words, renamed))
    assert one.sets == other.sets and one.confidence == other.confidence


def test_the_number_of_cores_does_not_matter(model):
    words = judged(family(200))  # twelve languages are enough for several blocks at each step
    lexicon = lexicon_of(
        "x", [(w._replace(language=w.language + n), g) for n in "123" for w, g in words]
    )
    one, three = (list(cognate_detect(lexicon, model, jobs=n).pairs()) for n in (1, 3))
    assert one == three


def test_the_experts_column_is_not_seen(model, save):
    blind = "\n".join(line.rpartition("\t")[0] for line in EXAMPLE.read_text("utf-8").splitlines())
    assert list(cognate_detect(save(blind), model).pairs()) == list(
        cognate_detect(EXAMPLE, model).pairs()
    )


def test_sets_stay_within_a_concept_and_shrink_with_the_threshold(model):
    loose, strict = (cognate_detect(EXAMPLE, model, threshold=t) for t in (0.05, 0.95))
    assert all(len({w.concept for w in words}) == 1 for words in loose.cognate_sets().values())
    assert len(strict.cognate_sets()) > len(loose.cognate_sets())


def test_probability_by_id(model, save):
    result = cognate_detect(save(SMALL), model)
    assert result.probability(4, 5) == result.probability("5", "4") > 0.5
    assert result.probability(1, 5) is None
    with pytest.raises(InputError, match="no word has the id 77"):
        result.probability(1, 77)


def test_words_without_sounds_or_concept_stay_unjudged(model, save):
    more = "7\tDutch\thand\t?\t\n8\tDutch\t\tvɪs\t\n9\tDutch\tfish\t⁵\t\n10\tDanish\tsun\tsol\t\n"
    result = cognate_detect(save(SMALL + more), model)
    assert [word_id for word_id, label in result.sets.items() if not label] == [7, 8, 9]
    assert "--fill-down): 9\n" in result.summary() and "unjudged: 10" in result.summary()


def test_the_longest_words_get_a_probability(model, save):
    rows = [f"{language}\tlong\t{'pataka' * 16}mini" for language in "AB"] + ["C\tlong\tu"]
    result = cognate_detect(save("\n".join(["LANGUAGE\tCONCEPT\tIPA", *rows])), model)
    assert result.sets[1] == result.sets[2] != result.sets[3]
    assert all(0 <= pair.probability <= 1 for pair in result.pairs())


def test_a_known_correspondence_raises_the_pairs_that_show_it(model, save):
    words = save(SMALL + "7\tEnglish\tcoal\tkok\t\n8\tGerman\tcoal\tmom\t\n")

    def belief(weights):
        return cognate_detect(words, model, weights=weights).probability(7, 8)

    table = save("Sound A;Sound B;Weight;Language A\nm;k;25000;German\n", "weights.csv")
    assert belief([Weight("k", "m", 25_000, "English", "German")]) == pytest.approx(
        belief(table), abs=0.05
    )
    assert belief(table) > 2 * belief(None)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("t\tq\t5\t", "row 2: the data has no sound 'q'"),
        ("t\td\t5\tEnglsh", "row 2: the data has no language 'Englsh' .did you mean 'English'"),
        ("t\td\thigh\t", "row 2: the weight 'high' is not a number"),
        ("t\td\t8,500\t", "row 2: the weight '8,500' can be read two ways"),
        ("", "a header, but no weights"),
        ("t\td\t0\t", "row 2: a weight is a number above 0"),
        ("-\t-\t5\t", "row 2: a gap cannot"),
        ("t\td\t5\t\nd\tt\t6\t", "row 3: d : t already has the weight 5"),
    ],
)
def test_bad_weights(save, row, message):
    table = save(f"SOUND_A\tSOUND_B\tWEIGHT\tLANGUAGE_A\n{row}\n", "weights.tsv")
    with pytest.raises(InputError, match=message):
        cognate_detect(save(SMALL), weights=table)


@pytest.mark.parametrize(
    "options", [{"model": "best"}, {"prior": "fixed"}, {"threshold": 2}, {"jobs": 0}]
)
def test_bad_settings(options):
    with pytest.raises(InputError, match=next(iter(options))):
        cognate_detect(EXAMPLE, **options)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_right_weights_find_the_cognates_of_a_list_too_small_to_show_them(save, model):
    laws = dict(zip("ptkmnslaeiou", "ʃŋfɣbrdyɔɑɛɪ", strict=True))
    words = ["pata", "kimu", "nesi", "lopu", "tuke", "mola", "sina", "kepo"]
    lines = [
        f"A\tc{n}\t{x}\nB\tc{n}\t{x.translate(str.maketrans(laws))}\n" for n, x in enumerate(words)
    ]
    source = save("DOCULECT\tCONCEPT\tIPA\n" + "".join(lines))

    def found(weights):
        sets = cognate_detect(source, model, weights=weights, one_family=True).sets
        return len(sets) - len(set(sets.values()))

    assert found(None) <= 2
    assert found([(a, b, 25_000, "A", "B") for a, b in laws.items()]) == len(words)


def test_a_language_is_not_compared_with_itself():
    with pytest.raises(InputError, match="two different languages"):
        cognate_detect(EXAMPLE).counted_correspondences("German", "german")
    with pytest.raises(InputError, match="two different languages"):
        cognate_detect(EXAMPLE, weights=[Weight("t", "d", 2, "German", "German")])


def test_a_category_s_weight_is_above_zero():
    with pytest.raises(InputError, match="six numbers above 0"):
        cognate_detect(EXAMPLE, "paper", category_weights=(9, 5, 4, 3, 2, 0))


def test_morphemes_without_a_set_are_each_alone_in_the_score(save):
    words = read(
        save("DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\nA\tsun\tp a + t i\t1 2\nB\tsun\tp a + l u\t1 3")
    )
    scores = bcubed(words, {1: (0, 0), 2: (0, 0)}).all_words
    assert (scores.precision, scores.recall) == (1, 0.75)
