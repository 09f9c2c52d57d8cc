"""Tuning the encoder, on a tiny random one: the losses, resuming, and the runtime's parity."""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import LAMP, need_package, pipeline, texts
from tiny_corpus import MEN, WOMEN, chains_only, story, with_dependencies

from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.files import write_corpus
from spacy_coref_rank.encoder import heads as runtime_heads
from spacy_coref_rank.encoder import public, word_vectors
from spacy_coref_rank.encoder.heads import TunedEncoder
from spacy_coref_rank.english.entity_types import ENTITY_TYPES
from spacy_coref_rank.english.name_tags import decode_names
from spacy_coref_rank.mentions.finder import given_spans
from spacy_coref_rank.ranking.analysis import Analysis
from spacy_coref_rank.ranking.heads import Encoded, Mixing
from spacy_coref_rank.syntax.words import Words
from spacy_coref_rank.training.gold import NO_CLUSTER, UNJUDGED, Sample
from spacy_coref_rank.training.tuning.mixing import search
from spacy_coref_rank.training.tuning.recipe import Recipe, Source, Stage, Texts
from workflow.gum_names import names_in

need_package("torch")
need_package("onnx")
import torch  # noqa: E402
from spacy.util import load_config  # noqa: E402
from tiny_encoder import write_recipe  # noqa: E402

from spacy_coref_rank.training.tuning import loop  # noqa: E402
from spacy_coref_rank.training.tuning.export import to_part  # noqa: E402
from spacy_coref_rank.training.tuning.layers import TunedLayers  # noqa: E402
from spacy_coref_rank.training.tuning.lessons import Labels, _labels  # noqa: E402
from spacy_coref_rank.training.tuning.losses import _marginal_loss  # noqa: E402
from spacy_coref_rank.training.tuning.teaching import shards_of  # noqa: E402
from workflow import encoders  # noqa: E402

TEXT = story("unseen")[1].text


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder in which both steps of the workflow have run."""
    folder = tmp_path_factory.mktemp("project")
    stories = [story(str(i))[1] for i in range(12)]
    both_layers = [
        names_in(with_dependencies(s)).added_to(
            replace(chains_only(s), entities=s.clusters, types=s.types)
        )
        for s in stories
    ]
    pairs = [[(0, 4), (20, 23)], [(10, 14)]]
    gap = Document("gap", "Nora told Lucy that she won.", pairs, coverage="pairs")
    corpora = {
        "ontogum": both_layers,
        "gap": [replace(gap, extra={"pronoun": (20, 23)})],
        "tne": [
            replace(stories[0], coverage="partial"),
            Document("bare", "Yes.", coverage="partial"),
        ],
    }
    config = load_config(file := write_recipe(folder))
    config["corpora"] = {}
    for name, documents in corpora.items():
        write_corpus(folder / f"{name}.spacy", documents, "spacy")
        config["corpora"][name] = {"path": str(folder / f"{name}.spacy"), "scheme": "ontogum"}
    config["dev"] = {name: {**source, "documents": 1} for name, source in config["corpora"].items()}
    config["tuning"].update(finder="fast", parse_cache=str(folder / "parsed"))
    passes = dict.fromkeys(corpora, 2)
    config["stages"] = {
        "1": {"passes": passes, "head_rate": 0.02, "repeats": 3},
        "2": {"passes": passes, "head_rate": 0.005, "encoder_rate": 0.005},
    }
    config.to_disk(file)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(public, "cache_folder", lambda: folder / "graphs")
        patch.setattr(encoders, "search", partial(search, steps={"weight": 0.1}))
        encoders.tune(file, folder / "tuning")
        encoders.mix(file, folder / "tuning", folder / "accurate")
        yield folder


@pytest.fixture(scope="module")
def recipe(project):
    return Recipe.from_file(project / "configs/teacher.cfg")


@pytest.fixture(scope="module")
def encoder(project):
    return Weights.open(project / "accurate").load("heads", TunedEncoder)


def encoded(base, encoder, *documents):
    words = Words.from_docs(map(base, documents))
    return Encoded(encoder, Mixing(add_from=0), words, encoder.read(words))


def links_of(read, places):
    spans = given_spans(read.words, *np.array(places).T)
    return read.links(np.rec.fromarrays(spans[:3], names="start,end,head"))


def test_the_workflow_leaves_a_whole_model(project):
    nlp = pipeline(pretrained=str(project / "accurate"))
    empty, doc = nlp.pipe(["", "Lucy bought a clock at the market. She showed it to Frank."])
    assert (texts(empty), texts(doc)) == ([], [["Lucy", "She"], ["a clock", "it"]])


def test_the_heads_mend_a_boundary_and_add_a_missed_mention(base, encoder):
    read = encoded(base, encoder, TEXT)
    lone_noun = given_spans(read.words, np.array([3]), np.array([4]))
    spans = read.corrected(lone_noun)
    assert list(zip(spans.start, spans.end, strict=True))[:2] == [(0, 1), (2, 4)]
    untrusted = replace(read, mixing=Mixing(margin=99, add_from=99, add_verb_from=99))
    np.testing.assert_equal(untrusted.corrected(lone_noun), lone_noun)


@pytest.fixture(scope="module")
def student(project, recipe):
    """A recipe that teaches a whole encoder from the project's model, whose labels are made."""
    stage = Stage({"texts": 8}, head_rate=0.001, encoder_rate=0.002)
    taught = replace(
        recipe,
        shape=replace(recipe.shape, frozen_layers=0, depth=2, rank=None, attention_from=2),
        teacher=str(project / "accurate"),
        dropout=0,
        label_cache=str(project / "labelled"),
        taught={"texts": Texts(str(project / "ontogum.spacy"), 1000)},
        stages={"taught": stage},
    )
    for shard in shards_of(taught.taught["texts"], taught):
        shard()
    return taught


def test_a_student_comes_close_to_its_teacher(student, tmp_path):
    tuning = loop.Tuning(student, tmp_path)
    items = [("texts", number, False) for number in range(12)]
    lessons = list(map(tuning._lesson, items))

    def loss():
        tuning.heads.eval()
        return sum(map(tuning._loss, tuning._read(lessons), lessons)).item()

    untaught = loss()
    tuning._start(items)
    started = loss()
    tuning.run()
    assert loss() < 0.8 * started and started < 0.5 * untaught


def test_rounds_end_when_the_development_score_stops_rising(student, tmp_path, monkeypatch):
    scores = iter([50, 60, 60.1, 99])
    monkeypatch.setattr(loop.Tuning, "_report", lambda *_: next(scores))
    stage = Stage({"texts": 0.1}, head_rate=0.001, rounds=9)
    loop.Tuning(rounds := replace(student, stages={"a": stage}), tmp_path).run()
    resumed = loop.Tuning(rounds, tmp_path)
    resumed.run()
    assert list(resumed.scores.values()) == [50, 60, 60.1]


def test_another_teachers_labels_are_never_read(student, tmp_path):
    weights = Weights.open(student.teacher)
    weights.put("mixing", Mixing(margin=4).to_part())
    weights.to_disk(tmp_path / "other", ["heads", "mixing", "mentions"])
    with pytest.raises(OSError, match="Run the step 'label' first"):
        loop.Tuning(replace(student, teacher=str(tmp_path / "other")), tmp_path).run()


def test_the_names_head_finds_and_types_names(base, encoder):
    read = encoded(base, encoder, TEXT)
    names = decode_names(*read.name_scores(), read.words.paragraph)
    people = [token.i for token in base(TEXT) if token.text in WOMEN + MEN]
    assert (names.start.tolist(), (names.end - 1).tolist()) == (people, people)
    assert {ENTITY_TYPES[i] for i in names.types.argmax(1)} == {"person"}


@pytest.mark.parametrize("whole", [False, True], ids=["adapters", "whole encoder"])
def test_the_runtime_computes_what_torch_does(base, project, recipe, student, whole, monkeypatch):
    monkeypatch.setenv(public.PRECISION_VARIABLE, "float32")
    monkeypatch.setattr(runtime_heads, "_BLOCK", 7)
    tuning = loop.Tuning(recipe, project / "tuning")
    shape, heads = (student if whole else recipe).shape, tuning.heads.eval()
    if whole:
        heads.pointer = torch.nn.Linear(heads.pointer.in_features // 2, shape.pointer_width)
    layers = TunedLayers(tuning.checkpoint, shape, exact=True)
    for learnt in layers.parameters():  # so that a fault in exporting them would show
        torch.nn.init.normal_(learnt, std=0.15)
    lesson = tuning._lesson(("ontogum", 0, False))
    assert len(lesson.views) > 1
    frozen = public.public_transformer(tuning.checkpoint, [shape.frozen_layers])
    states = [
        output.states[shape.frozen_layers] for output in frozen(v.input() for v in lesson.views)
    ]
    with torch.no_grad():
        (reading,) = layers(torch.from_numpy(np.concatenate(states)), [lesson.views])
        words, pointers = heads.word_vectors(reading), heads.pointers(reading)
        spans, links = heads.span_scores(words), heads.links(words, pointers, lesson.mentions)
        names = heads.name_scores(words, lesson.shape, lesson.paragraph)

    ours = TunedEncoder(to_part(shape, layers, heads, int8=False))
    vectors = ours.read(text := Words.from_docs([base(story("0")[1].text)]))
    np.testing.assert_allclose(vectors.of(slice(None)), words, atol=0.03)  # they are kept in bytes
    np.testing.assert_allclose(vectors.pointers, pointers, atol=0.02)
    vectors = vectors._replace(words=words.numpy() * word_vectors.LEVELS_PER_UNIT)
    for found, expected in zip(ours.name_scores(vectors, text), names, strict=True):
        np.testing.assert_allclose(found, expected.exp(), atol=0.02)
    for block, logits, possible in ours.span_scores(vectors, lesson.paragraph):
        np.testing.assert_allclose(
            logits[:, possible], spans[:, block].numpy()[:, possible], atol=0.1
        )
    document = np.zeros(len(lesson.mentions.start), np.int64)
    antecedents, scores = ours.links(vectors, lesson.mentions, document, {"ontogum": 1})
    for k in range(1, len(document)):
        theirs = zip(links.antecedents[k].tolist(), links.fine[0, k].tolist(), strict=True)
        expected = {j: score for j, score in theirs if j < k}
        found = {
            j: score for j, score in zip(antecedents[k].tolist(), scores[k], strict=True) if j >= 0
        }
        assert found == pytest.approx(expected, abs=0.1)


def test_a_document_scores_the_same_in_any_batch(base, encoder):
    places = np.array([(0, 1), (2, 4), (5, 6), (7, 8)])
    alone = links_of(encoded(base, encoder, LAMP), places)
    both = links_of(encoded(base, encoder, LAMP, "", LAMP), [*places, *places + 10])
    assert (both.antecedents[4:] >= 0).sum() == 6
    np.testing.assert_allclose(both.scores[4:], alone.scores, atol=0.05)


def test_beyond_its_reach_the_pair_head_still_sees_the_same_name(base, encoder, monkeypatch):
    monkeypatch.setattr(runtime_heads, "REACH", 1)
    read = encoded(base, encoder, "Nora met Peter and Frank . Nora left")
    antecedents = links_of(read, [(0, 1), (2, 3), (4, 5), (6, 7)]).antecedents
    assert set(antecedents[3].tolist()) == {0, 2, -1}


def test_an_interrupted_run_ends_as_an_unbroken_one(recipe, tmp_path, monkeypatch):
    stage = Stage({"ontogum": 1.25}, head_rate=0.01, encoder_rate=0.01)
    short = replace(recipe, stages={"only": stage}, dev={})
    whole = loop.Tuning(short, tmp_path / "whole")
    whole.run()
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    save = loop.Tuning._save

    def save_and_die(self):
        save(self)
        if self._done["only"] == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop.Tuning, "_save", save_and_die)
    with pytest.raises(KeyboardInterrupt):
        loop.Tuning(short, tmp_path / "broken").run()
    resumed = loop.Tuning(short, tmp_path / "broken")
    resumed.run()
    np.testing.assert_equal(resumed.layers.adapters(), whole.layers.adapters())
    with pytest.raises(ValueError, match="another .shape."):
        loop.Tuning(replace(short, shape=replace(short.shape, rank=2)), tmp_path / "broken")


def test_a_run_starts_from_the_weights_of_another(project, recipe, tmp_path):
    stage = Stage({"gap": 1}, head_rate=0)
    onward = replace(recipe, start=str(project / "accurate"), stages={"only": stage}, dev={})
    tuning = loop.Tuning(onward, tmp_path)
    tuning.run()
    stored = Weights.open(project / "accurate").part("heads").arrays
    for name, array in (tuning.heads.arrays() | tuning.layers.adapters()).items():
        np.testing.assert_allclose(array, stored[name], atol=1e-5)
    with pytest.raises(ValueError, match="does not have the recipe's .shape."):
        loop.Tuning(replace(onward, shape=replace(onward.shape, rank=2)), tmp_path / "other")


def test_what_a_corpus_is_silent_on_is_neither_right_nor_wrong():
    # The mentions are: Nora, a lamp, her, Lucy, she.
    cluster = np.array([0, UNJUDGED, UNJUDGED, 1, 0])
    is_pronoun = np.array([False, False, True, False, True])
    labels = Labels(0, 1, cluster, is_pronoun & (cluster >= 0), is_pronoun)
    judged = labels.judged_pairs(SimpleNamespace(start=np.arange(5), end=np.arange(1, 6)))
    scores = torch.zeros(5, 5, requires_grad=True)
    loss = _marginal_loss(scores, *map(torch.from_numpy, judged))
    loss.sum().backward()
    assert loss[4].item() == pytest.approx(np.log(4))  # Nora, among NULL, the lamp and Lucy
    assert scores.grad[4].sign().tolist() == [-1, 1, 0, 1, 0]
    assert scores.grad[3].sign().tolist() == [1, 0, 0, 0, 0]
    assert not scores.grad[2].any()


def test_gap_does_not_teach_links_to_a_part_of_a_name_or_from_a_predicate(base):
    text = "Nora Marsh is a doctor. She won."
    gold = Document("", text, [[(0, 10), (24, 27)]], coverage="pairs", extra={"pronoun": (24, 27)})
    sample = Sample(base(text), gold)
    spans = given_spans(sample.words, np.array([0, 0, 3, 6]), np.array([2, 1, 5, 7]))
    mentions = Analysis(sample.words, Weights.open("fast"), spans=spans).mentions
    (labels,) = _labels(sample, mentions, Source("", "ontogum"))
    assert labels.cluster.tolist() == [0, NO_CLUSTER, NO_CLUSTER, 0]


def test_the_search_climbs_to_the_best_mixing():
    class Peak:
        weight = 1

        def score(self, mixing):
            return -10 * abs(mixing.weight - 0.7) - abs(mixing.bias + 0.5)

    assert search({"peak": Peak()}, Mixing()) == Mixing(weight=0.7, bias=-0.5)


def test_a_bad_recipe_is_named(tmp_path):
    (tmp_path / "a.cfg").write_text("[shape]\nrank = 4\n")
    with pytest.raises(ValueError, match="a.cfg is no recipe"):
        Recipe.from_file(tmp_path / "a.cfg")
