"""What users get from the default model."""

import numpy as np
import pytest

from lingpy_em import Weight, bcubed, cognate_detect, read
from lingpy_em.data.word import Word
from lingpy_em.detect.default.model import pair_probabilities
from testbed.data import lexicon_of
from testbed.subsets import judged, shuffled
from tests.helpers import EXAMPLE, SMALL, family
from training.fitting import WORKERS, fit_shipped, prepare
from training.lists import Sample, Source
from training.variants import Variant
from training.variations import variations


def with_words(lexicon, *forms):
    """The list with one more concept, whose words get the last ids."""
    added = [(Word(0, language, "new", tuple(form.split())), "") for language, form in forms]
    result = cognate_detect(lexicon_of("list", judged(lexicon) + added))
    return result, list(result.sets)[-len(forms) :]


def test_it_beats_the_papers_model_on_the_example():
    lexicon = read(EXAMPLE)
    ours, papers = (
        bcubed(lexicon, cognate_detect(lexicon, m).sets)[0].f for m in ("default", "paper")
    )
    assert ours > papers + 0.03


def test_a_regular_correspondence_outweighs_an_irregular_likeness():
    forms = [("Alpha", "k a k i"), ("Gamma", "r o r i"), ("Gamma", "g e g i")]
    result, (alpha, regular, alike) = with_words(family(), *forms)
    assert result.probability(alpha, regular) > 0.8 > 0.5 > result.probability(alpha, alike)


def test_unrelated_languages_share_hardly_any_set():
    words = shuffled(judged(family(syllables=2)), np.random.default_rng(0))
    result = cognate_detect(lexicon_of("shuffled", words))
    assert np.mean([result.sets[a.id] == result.sets[b.id] for a, b, _ in result.pairs()]) < 0.02


def test_synonyms_and_a_compound_do_not_chain_two_sets():
    one = [("Alpha", "m i n e l"), ("Beta", "m i n e l"), ("Gamma", "m i n e l")]
    other = [("Gamma", "b u s o g"), ("Alpha", "b u s o g"), ("Delta", "b y h o g")]
    result, ids = with_words(family(), *one, *other, ("Beta", "m i n e l + b u s o g"))
    sets = [result.sets[word_id] for word_id in ids]
    assert sets[0] == sets[1] == sets[2] != sets[3] == sets[4] == sets[5]
    assert result.confidence[ids[-1]] < min(result.confidence[word_id] for word_id in ids[:-1])


def test_an_affix_that_all_words_share_is_no_evidence():
    words = shuffled(judged(family(60, syllables=1)), np.random.default_rng(0))
    words = [(w._replace(segments=(*w.segments, *"lamento")), gold) for w, gold in words]
    result = cognate_detect(lexicon_of("suffixed", words))
    unlike = [p for a, b, p in result.pairs() if a.sounds[0] != b.sounds[0]]
    assert np.mean(unlike) < 0.15


def test_a_boundary_shows_where_the_shared_root_ends():
    def belief(boundary):
        result, ids = with_words(family(), ("Alpha", "m i"), ("Beta", f"l o g u {boundary} m i"))
        return result.probability(*ids)

    assert belief("+") > belief("")


def test_tones_that_correspond_are_evidence():
    tones = {"Alpha": "¹³⁵", "Beta": "⁵¹³", "Gamma": "³⁵¹", "Delta": "¹⁵³"}
    words = [
        (w._replace(segments=(*w.segments[:3], tones[w.language][int(w.concept[1:]) % 3])), gold)
        for w, gold in judged(family())
    ]

    def belief(tone):
        result, ids = with_words(
            lexicon_of("tonal", words), ("Alpha", "m i ¹"), ("Beta", f"n i {tone}")
        )
        return result.probability(*ids)

    assert belief("⁵") > belief("³")


def test_in_a_tiny_list_unlike_words_stay_apart(save):
    result = cognate_detect(save(SMALL + "7\tEnglish\tcoal\tkok\t\n8\tGerman\tcoal\tmom\t\n"))
    assert result.probability(7, 8) < 0.3 and result.probability(1, 2) > 0.8


def test_a_word_given_twice_is_in_one_set():
    result, ids = with_words(
        family(), ("Alpha", "u"), ("Alpha", "ˈu"), ("Alpha", "m i"), ("Beta", "k a")
    )
    assert result.probability(*ids[:2]) == 1 > result.probability(ids[0], ids[2])
    assert result.sets[ids[0]] == result.sets[ids[1]]


def test_length_alone_does_not_make_words_cognate():
    for times in (3, 8, 16):
        forms = ("English", "p a t a k i " * times), ("German", "m u l o n e " * times)
        result, ids = with_words(read(EXAMPLE), *forms)
        assert result.probability(*ids) < 0.3


def test_a_known_loss_raises_the_pair_that_shows_it(save):
    words = save(SMALL + "7\tEnglish\tcoal\tkrol\t\n8\tGerman\tcoal\tol\t\n")
    losses = [Weight(sound, "-", 25_000, "English") for sound in "kr"]
    known, unaided = (cognate_detect(words, weights=w).probability(7, 8) for w in (losses, None))
    assert known > unaided + 0.05


def test_confidence_is_lower_where_we_are_wrong():
    result = cognate_detect(EXAMPLE)
    gold = dict(zip(result.sets, result.lexicon.judgements().labels(), strict=True))
    found = {True: [], False: []}
    for words in result.cognate_sets().values():
        for word in words:
            right = sum(gold[w.id] == gold[word.id] for w in words) == list(gold.values()).count(
                gold[word.id]
            )
            found[right].append(result.confidence[word.id])
    assert 1 >= np.mean(found[True]) > np.mean(found[False]) + 0.03


def test_another_seed_moves_the_probabilities_a_little():
    one, other = (
        np.array([p for *_, p in cognate_detect(family(), seed=s).pairs()]) for s in (0, 1)
    )
    assert 0 < abs(one - other).mean() < 0.02


def test_correspondences_account_for_every_sound_of_the_cognates():
    result = cognate_detect(EXAMPLE)
    pairs = [
        (a, p) for a, b, p in result.pairs() if (a.language, b.language) == ("English", "German")
    ]
    found = [c for c in result.correspondences("English", "German") if c.sound_a == "t"]
    expected = sum(p * word.sounds.count("t") for word, p in pairs)
    assert sum(c.expected_count for c in found) == pytest.approx(expected, abs=0.1)
    assert len(result.history) == 3


def test_training_on_one_made_up_family_serves_another():
    source = Source("one", "one", judged(family(seed=2)))
    parameters = fit_shipped(variations(source), Variant())
    sample = Sample(source, judged(family(seed=3)), "whole")
    steps = pair_probabilities(prepare(sample, *parameters[:2], Variant()), 2, parameters, WORKERS)
    assert sample.f(steps[-1], 0.5) > 0.97
