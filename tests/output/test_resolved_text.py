"""The rules of resolved text, on given clusters."""

import copy
import pickle
import sys

import pytest
from helpers import unmark, with_clusters
from spacy.tokens import Doc

from spacy_coref_rank import read, resolve
from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.english.main_mention import main_mention
from spacy_coref_rank.entities.groups import Group
from spacy_coref_rank.output.edits import apply_edits
from spacy_coref_rank.output.resolver import Resolver

REPLACED = {
    "[1 Martin] repaired [1 his] bicycle.": "Martin repaired Martin's bicycle.",
    "[1 The farmers] sold [1 their] apples.": "The farmers sold the farmers' apples.",
    "[1 The children] lost [1 their] ball.": "The children lost the children's ball.",
    "[1 James] lost [1 his] hat.": "James lost James's hat.",
    "[1 Anna] left. We saw [1 her] and [1 her] dog.": "Anna left. We saw Anna and Anna's dog.",
    "[1 Anna] left. We gave [1 her] the keys.": "Anna left. We gave Anna the keys.",
    "[1 Anna] left. The coat is [1 hers].": "Anna left. The coat is Anna's.",
    "[1 The plumbers] rang. [1 They]'re late.": "The plumbers rang. The plumbers are late.",
    "[1 The plumbers] rang. [1 They]’ve left.": "The plumbers rang. The plumbers have left.",
    "[1 Peter] rang. [1 He]'s gone.": "Peter rang. Peter has gone.",
    "[1 Peter] rang. [1 He]'s tired.": "Peter rang. Peter is tired.",
    "[1 Peter] rang. [1 He]'s taken the car.": "Peter rang. Peter has taken the car.",
    "[1 Peter] rang. [1 He]'d like tea.": "Peter rang. Peter would like tea.",
    "[1 Peter] rang. [1 He]'d already eaten.": "Peter rang. Peter had already eaten.",
    "[1 Peter] rang. [1 He]'ll come.": "Peter rang. Peter will come.",
    "[1 Tom] didn’t find [1 his] hat.": "Tom didn’t find Tom’s hat.",
    "We replaced [1 the boiler]. [1 It] leaked.": "We replaced the boiler. The boiler leaked.",
    "[1 The boiler] leaked, so we sold [1 it].": "The boiler leaked, so we sold the boiler.",
    "We like [1 eBay]. [1 It] is cheap.": "We like eBay. eBay is cheap.",
    "We bought [1 a lamp] and lit [1 it].": "We bought a lamp and lit the lamp.",
    "[1 An owl] hooted. [1 It] flew off.": "An owl hooted. The owl flew off.",
    "[1 Two men] came. [1 They] sat down.": "Two men came. The two men sat down.",
    "[1 Ingrid and Samuel] came. [1 They] sat.": "Ingrid and Samuel came. Ingrid and Samuel sat.",
    "[1 Tom] rang [2 [1 his] mother]. [2 She] slept.": "Tom rang Tom's mother. Tom's mother slept.",
    "[1 Tom] sat.   [1 He]  ate.\r\n\r\n\t[1 He] ran. ": "Tom sat.   Tom  ate.\r\n\r\n\tTom ran. ",
    "[1 Helen\nMarsh] wrote. [1 She] sold it.": "Helen\nMarsh wrote. Helen Marsh sold it.",
    "When [1 she] woke, [1 Anna] left.": "When Anna woke, Anna left.",
    "[1 Sam] came. [1 They] are tired.": "Sam came. Sam is tired.",
    "[1 Sam] came. [1 They]'re tired.": "Sam came. Sam is tired.",
    "[1 Sam] came. [1 They] don't drive.": "Sam came. Sam doesn't drive.",
    "[1 Sam] came. [1 They] study law and teach.": "Sam came. Sam studies law and teaches.",
    "[1 My sister] has [2 a dog]. [1 She] loves [2 him].": (
        "My sister has a dog. My sister loves the dog."
    ),
    "[1 Tom] met [2 Mary]. [3 They] were late.": "Tom met Mary. Tom and Mary were late.",
    "[2 [1 Tom] and [1 his] wife] came. [2 They] sat.": (
        "Tom and Tom's wife came. Tom and his wife sat."
    ),
    "[1 Actor] dies. [1 The actor] knew [1 he] had.": "Actor dies. The actor knew the actor had.",
    "Dog bites [1 man]. [1 His] face is sore.": "Dog bites man. The man's face is sore.",
    "Police hunt [1 bank robber]. [1 He] fled.": "Police hunt bank robber. The bank robber fled.",
    "We asked [1 mum], and [1 she] agreed.": "We asked mum, and mum agreed.",
    "We boil [1 water] and pour [1 it].": "We boil water and pour water.",
    "[1 Our car] broke, so we sold [1 it].": "Our car broke, so we sold our car.",
    "[1 The Lumen X2] is small. I like [1 it].": "The Lumen X2 is small. I like the Lumen X2.",
    "I went to [1 The Hague] and liked [1 it].": "I went to The Hague and liked The Hague.",
    "Tom met [1 Ann] and gave [1 her] flowers.": "Tom met Ann and gave Ann flowers.",
    "Tom met [1 Ann] and gave [1 her] books to me.": "Tom met Ann and gave Ann's books to me.",
    "[1 Ann] gave [1 her] reasons.": "Ann gave Ann's reasons.",
    "Tom met [1 Ann] and fed [1 her] dog.": "Tom met Ann and fed Ann's dog.",
}
KEPT = [
    "[1 She] missed the bus. [1 Her] umbrella broke.",
    "[1 Anna] hurt [1 herself].",
    "Prices [1 rose] again. [1 It] worried us.",
    "[1 Nobody] lost [1 their] keys.",
    "[1 Everyone] brought [1 their] lunch.",
    "[1 Each student] handed in [1 his] essay.",
    "[1 No driver] likes [1 her] car.",
    "[2 [1 His] mother] rang. [2 She] was worried.",
    "[1 Tom] has [1 his] own room.",
    '"[1 I] am late," said [1 Oliver].',
    "[1 Marie Curie] won. [1 The chemist] smiled.",
    '"[1 My sister] left," Tom said. [1 She] was tired.',
    "Tom met [1 Ann] and showed [1 her] photos.",
    "Prices [1 rose]. [1 It] worried us, but [1 the rise] was small.",
    "[1 People] like [1 their] homes.",
    "[1 Members of the party] chose [1 their] leader.",
    "We trust [1 the code] that [1 it] runs.",
    "[1 A driver] must show [1 his] or [1 her] licence.",
]
MAIN = {
    "[1 Marsh] won. [1 Helen Marsh] smiled. [1 She] left.": "Helen Marsh",
    "[1 The chemist] won. [1 Marie Curie] smiled.": "Marie Curie",
    "[1 It] broke, so we sold [1 the old car]. [1 The wreck] is gone.": "the old car",
    "[1 The man who sold the farm] left. [1 He] ran.": "The man",
    "[1 Laura Penrose (born 1961)] is a sculptor. [1 She] casts.": "Laura Penrose",
    "[1 Laura Penrose, a sculptor,] left. [1 She] ran.": "Laura Penrose",
    "[1 Our neighbour, Tom Hale,] left. [1 He] ran.": "Tom Hale",
    "[1 Anna's] dog bit [1 her].": "Anna",
    "[1 The mayor of Leeds] spoke. [1 She] left.": "The mayor of Leeds",
    "[1 Norton] ruled. [1 The Emperor of the United States] lost [1 his] hat.": "Norton",
    "[1 The son of Mr. and Mrs. Amory] left. [1 He] ran.": "The son of Mr. and Mrs. Amory",
    "[1 The son of Mr. and Mrs. X.] left. [1 He] ran.": "The son of Mr. and Mrs. X.",
    "[1 A report on farms in the north of Wales by two of our staff] came. [1 It] is long.": (
        "A report on farms in the north of Wales"
    ),
}


@pytest.mark.parametrize("marked", REPLACED)
def test_replaced(base, marked):
    assert with_clusters(base, marked)._.coref_resolved == REPLACED[marked]


@pytest.mark.parametrize("marked", KEPT)
def test_kept(base, marked):
    assert with_clusters(base, marked)._.coref_resolved == unmark(marked)[0]


@pytest.mark.parametrize("marked", MAIN)
def test_the_main_mention(base, marked):
    assert with_clusters(base, marked)._.coref_clusters[0].main.text == MAIN[marked]


def test_first_and_second_person(base):
    doc = with_clusters(base, '"[1 I] am late," [1 Oliver] told [2 Megan]. "Do [2 you] mind?"')
    assert resolve(doc, persons=(1,)).text == '"Oliver is late," Oliver told Megan. "Do you mind?"'
    assert resolve(doc, persons=(2,)).text == '"I am late," Oliver told Megan. "Does Megan mind?"'


def test_nested_mentions_are_replaced_once(base):
    doc = with_clusters(base, "[1 Tom] met [2 Anna Hale]. [2 [1 His] sister] smiled.")
    assert resolve(doc).text == "Tom met Anna Hale. Tom's sister smiled."
    assert resolve(doc, nominals=True).text == "Tom met Anna Hale. Anna Hale smiled."


def test_a_chunk_takes_names_from_outside_and_offsets_from_the_doc(base):
    doc = with_clusters(base, "[1 Nora] bought [2 a lamp]. [1 She] carried [2 it] home.")
    text, edits = resolve(doc[5:])
    assert text == "Nora carried the lamp home."
    assert [edit[:3] for edit in edits] == [(20, 23, "Nora"), (32, 34, "the lamp")]
    assert [edit.cluster for edit in edits] == doc._.coref_clusters


def test_given_speakers_are_named_where_the_text_never_names_them(nlp):
    doc = nlp.make_doc("I have fixed the gate. Thank you. You work fast, and I like my gate.")
    doc[:6]._.speaker, doc[6:]._.speaker = "Anna", "agent 7"
    assert resolve(nlp(doc), persons=(1, 2)).text == (
        "Anna has fixed the gate. Thank you. Anna works fast, and agent 7 likes agent 7's gate."
    )


@pytest.mark.parametrize(
    ("said", "stays"),
    [
        ("When you get older, the nights get short.", True),
        ("Well, you can't make an omelette without breaking eggs.", True),
        ("Did you miss the train?", False),
        ("I will call you on Monday.", False),
    ],
)
def test_a_you_that_means_anyone_stays(nlp, said, stays):
    reading = read(nlp, f"Nadia Ferris: I am late.\nColin Webb: {said}\nNadia Ferris: Yes.")
    assert ("you" in reading.resolve(persons=(2,)).text) == stays


def test_another_speaker_names_the_owner(base):
    doc = with_clusters(base, "[1 [2 My] sister] rang. Is [1 she] well? [2 I] hope so.")
    doc[:4]._.speaker, doc[4:8]._.speaker, doc[8:]._.speaker = "Anna", "Ben", "Anna"
    assert doc._.coref_resolved == "My sister rang. Is Anna's sister well? I hope so."


def stretch(base, marked, after, **settings):
    """The resolved text from the end of the words ``after``."""
    doc = with_clusters(base, marked)
    start = doc.text.index(after) + len(after)
    edits = Resolver(Prediction.of_doc(doc), [0]).edits(start, len(doc.text), **settings)
    return apply_edits(doc.text, [edit[:3] for edit in edits])[start:]


def test_a_stretch_names_each_entity_once(base):
    marked = "[1 Hilda Marsh] came. [1 She] bought [2 a boat], and [1 she] painted [2 it]."
    expected = "Hilda Marsh bought a boat, and she painted it."
    assert stretch(base, marked, "came. ", once=True) == expected
    marked = "[1 Hilda Marsh] came. [1 The poet] said that [1 she] knew [1 her] way."
    assert (
        stretch(base, marked, "came. ", once=True) == "The poet said that Hilda Marsh knew her way."
    )


def test_a_refused_verb_keeps_its_subject_and_names_nobody(base):
    marked = "[1 Sam] came. [1 They] study, and [1 they] teach."
    found = stretch(base, marked, "came. ", once=True, editable=lambda start, end: start != 15)
    assert found == "They study, and Sam teaches."


def test_a_group_is_named_by_its_members(base):
    doc = with_clusters(base, "[1 Tom] met [2 a nurse]. [3 They] walk [3 their] dogs.")
    resolver = Resolver(Prediction.of_doc(doc), [0], groups=[Group([2, 3], [0, 1], 0.9)])
    assert [(edit.replacement, edit.score) for edit in resolver.edits(0, len(doc.text))] == [
        ("Tom and the nurse", 0.9),
        ("Tom and the nurse's", 0.9),
    ]


def lines_run(work):
    """A measure of cost that, unlike time, is the same in each run."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


LOOPS = {
    "resolve": lambda doc: [[e.cluster.main for e in resolve(s).edits] for s in doc.sents],
    "token": lambda doc: [[(c.main, len(c), c[0]) for c in t._.coref_clusters] for t in doc],
    "span": lambda doc: [(s._.coref_cluster, s._.coref_candidates) for s in singles(doc)],
    "comparing": lambda doc: [s._.coref_cluster == doc[:1]._.coref_cluster for s in singles(doc)],
}


def singles(doc):
    return (doc[i : i + 1] for i in range(len(doc)))


@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
def test_a_loop_over_a_doc_is_linear(base, loop):
    loop(with_clusters(base, "[1 Nora] sat. [1 She] ate."))  # the imports
    short, long = (with_clusters(base, "[1 Nora] sat. [1 She] ate. " * n) for n in (15, 60))
    assert lines_run(lambda: loop(long)) < 4.5 * lines_run(lambda: loop(short))


def described(edits):
    return [
        (*e[:3], e.score, e.cluster.offsets, e.cluster.main.text, [m.text for m in e.cluster])
        for e in edits
    ]


@pytest.mark.parametrize("format", [None, "html"])
def test_a_resolution_pickles(nlp, format):
    source = "<p>Nora bought a lamp. She carried it home.</p>"
    resolution = read(nlp, source, format).resolve() if format else resolve(nlp(source[3:-4]))
    assert len(resolution.edits) == 2
    for restored in (pickle.loads(pickle.dumps(resolution)), copy.deepcopy(resolution)):
        again = pickle.loads(pickle.dumps(restored))
        assert restored == resolution == again
        assert described(restored.edits) == described(resolution.edits) == described(again.edits)


def test_a_pickle_holds_each_cluster_once_and_no_vocabulary(base):
    short, long = (
        len(pickle.dumps(resolve(with_clusters(base, "[1 Nora] sat. [1 She] ate. " * n))))
        for n in (20, 80)
    )
    assert long < 4.5 * short < 100_000


def test_bad_arguments(base):
    with pytest.raises(TypeError, match="call nlp"):
        resolve("text")
    with pytest.raises(ValueError, match="persons"):
        resolve(base("Hi"), persons=(4,))
    with pytest.raises(ValueError, match="probability"):
        resolve(base("Hi"), min_score=50)


def test_a_main_mention_stops_before_a_clause_that_the_parser_missed(base):
    words = ["the", "footage", "that", "I", "'m"]
    tags, deps = ["DT", "NN", "IN", "PRP", "VBP"], ["det", "ROOT", "dep", "dep", "dep"]
    doc = Doc(base.vocab, words=words, tags=tags, heads=[1] * 5, deps=deps)
    assert main_mention([doc[:]]).text == "the footage"
