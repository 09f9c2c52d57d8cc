import gzip
import json
from dataclasses import replace

import pytest
from helpers import need_package
from hypothesis import given
from hypothesis import strategies as st
from tiny_corpus import story, write_data

from spacy_coref_rank import CorpusError
from spacy_coref_rank.core.files import atomic
from spacy_coref_rank.core.spans import Turn
from spacy_coref_rank.corpora import tne
from spacy_coref_rank.corpora.document import BrokenMentions, Document
from spacy_coref_rank.corpora.files import FORMATS, read_corpus, write_corpus
from spacy_coref_rank.corpora.penn import add_trees, parse_trees
from spacy_coref_rank.corpora.sections import sections
from workflow import sources

CONLL = """#begin document (bc/show/00/a); part 002
bc/show/00/a 2 0 Zoë NNP (TOP(S(NP*) - - - Ann_Lee * (0)
bc/show/00/a 2 1 sold VBD (VP* sell 01 - Ann_Lee * -
bc/show/00/a 2 2 her PRP$ (NP* - - - Ann_Lee * (1|(0)
bc/show/00/a 2 3 car NN *)) - - - Ann_Lee * 1)
bc/show/00/a 2 4 /. . *)) - - - Ann_Lee * -

bc/show/00/a 2 0 It PRP (TOP(S(NP*) - - - Bob * (1)
bc/show/00/a 2 1 ran VBD (VP*))) run 01 - Bob * -

#end document
"""
CONLLU = """# newdoc id = a
# global.Entity = eid-etype-head-other
1	Zoë	Zoë	PROPN	NNP	_	2	nsubj	_	Entity=(e1-person-1)
2	sold	sell	VERB	VBD	_	0	root	_	_
3	her	she	PRON	PRP$	_	4	nmod:poss	_	Entity=(e2-object-2(e1-person-1)
4	car	car	NOUN	NN	_	2	obj	_	Entity=e2)|SpaceAfter=No
5	.	.	PUNCT	.	_	2	punct	_	_

1-2	It's	_	_	_	_	_	_	_	_
1	It	it	PRON	PRP	_	3	nsubj	_	Entity=(e2-object-1)
2	's	be	AUX	VBZ	_	3	cop	_	_
3	red	red	ADJ	JJ	_	0	root	_	_

"""
JSONL = (
    '{"text": "Zoë sold her car. It ran", "clusters": [[[0, 3], [9, 12]], [[9, 16], [18, 20]]]}\n'
)
SAMPLES = {"conll": CONLL, "conllu": CONLLU, "jsonl": JSONL}
MENTIONS = [["Zoë", "her"], ["her car", "It"]]


def read(folder, format, content, **options):
    path = folder / f"sample.{format}"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_corpus(path, **options))


def mentions(document):
    return [[document.text[start:end] for start, end in c] for c in document.clusters]


def test_ontonotes_keeps_its_trees_and_speakers(tmp_path):
    (document,) = read(tmp_path, "v4_gold_conll", CONLL)
    assert (document.id, document.part) == ("bc/show/00/a", 2)
    assert document.text == "Zoë sold her car.\n\nIt ran"
    assert document.speakers == [Turn(0, 17, "Ann Lee"), Turn(19, 25, "Bob")]
    assert document.phrases[:4] == [("S", 0, 5), ("NP", 0, 1), ("VP", 1, 4), ("NP", 2, 4)]


def test_conllu_keeps_its_spacing_and_entity_types(tmp_path):
    (document,) = read(tmp_path, "conllu", CONLLU)
    assert document.text == "Zoë sold her car. It's red"
    assert document.types[9, 16] == "object" and document.columns["heads"][:5] == [1, 1, 3, 1, 1]


SAVED = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "gzipped": lambda text: gzip.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: f"\n{text}\n \n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "spaces for tabs": lambda text: text.replace("\t", "   ").encode(),
}


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(tmp_path, format, way):
    assert [mentions(d) for d in read(tmp_path, format, SAVED[way](SAMPLES[format]))] == [MENTIONS]


def test_offsets_with_a_decimal_point(tmp_path):
    assert mentions(read(tmp_path, "jsonl", JSONL.replace("[0, 3]", "[0.0, 3.0]"))[0]) == MENTIONS


def test_conll_with_tabs(tmp_path):
    lines = [line if line[:1] == "#" else line.replace(" ", "\t") for line in CONLL.split("\n")]
    assert read(tmp_path, "conll", "\n".join(lines)) == read(tmp_path, "conll", CONLL)


BROKEN_MENTIONS = [
    ("conll", "* 1)", "* -", "4: cluster 1 opens but never closes"),
    ("conll", "(1|(0)", "(0)", "5: cluster 1 closes but never opened"),
    ("conll", "Bob * (1)", "Bob * 1", "8: '1' is no coreference bracket"),
    ("conllu", "Entity=e2)|", "", "5: cluster e2 opens but never closes"),
    ("jsonl", "[18, 20]", "[18, 99]", r"1: the mention \[18, 99\] is no"),
    ("jsonl", "[18, 20]", "[0, 3]", r"1: the mention \[0, 3\] is in two clusters"),
]
BROKEN_FILES = [
    ("conll", "#end document", "", "1: document bc/show/00/a has no '#end document'"),
    ("conll", "2 1 sold VBD (VP* sell 01 - Ann_Lee * -", "sold", "3: expected at least 5 columns"),
    ("conllu", "\n\n1-2", "\n1-2", "9: word 1 is out of sequence"),
    ("conllu", "\t4\tnmod", "\t9\tnmod", "5: head '9' is no word"),
    ("jsonl", "}", "", "1: not valid JSON"),
    ("jsonl", '"clusters"', '"chains"', "1: 'clusters' must be"),
    ("jsonl", "{", '{"coref_format": 2, ', "1: coref_format is 2"),
]


@pytest.mark.parametrize(("format", "old", "new", "message"), BROKEN_MENTIONS + BROKEN_FILES)
def test_a_fault_gets_its_file_line_and_cause(tmp_path, format, old, new, message):
    with pytest.raises(CorpusError, match=f"sample.{format}:{message}"):
        read(tmp_path, format, SAMPLES[format].replace(old, new))


@pytest.mark.parametrize(("format", "old", "new", "message"), BROKEN_MENTIONS)
def test_broken_mentions_can_be_skipped_and_are_counted(tmp_path, format, old, new, message):
    broken = BrokenMentions(skip=True)
    (document,) = read(tmp_path, format, SAMPLES[format].replace(old, new), broken=broken)
    assert len(broken.skipped) == 1 and sum(map(len, document.clusters)) == 3


@st.composite
def documents(draw):
    words = draw(
        st.lists(st.text("abé#_(),'\"|=1", min_size=1, max_size=4), min_size=1, max_size=9)
    )
    text, places = "", []
    for word in words:
        text += draw(st.sampled_from([" ", " ", "  ", "\n", "\r\n\r\n", "\t", "\xa0"])) + word
        places.append((len(text) - len(word), len(text)))
    index = st.integers(0, len(words) - 1)
    spans = draw(st.sets(st.tuples(index, index).map(lambda pair: tuple(sorted(pair))), max_size=6))
    clusters = {}
    for first, last in sorted(spans):
        cluster = clusters.setdefault(draw(st.integers(0, 2)), [])
        start, end = places[first][0], places[last][1]
        if not any(low < start < high < end for low, high in cluster):  # brackets cannot cross
            cluster.append((start, end))
    return Document("d", text, sorted(filter(None, clusters.values())))


@pytest.mark.parametrize("format", FORMATS)
@given(written=st.lists(documents(), min_size=1, max_size=3))
def test_each_format_round_trips(tmp_path_factory, format, written):
    path = tmp_path_factory.getbasetemp() / f"round.{format}"
    write_corpus(path, written, format)
    for before, after in zip(written, read_corpus(path), strict=True):
        if format == "conll":  # it keeps no spacing, and spells a double quote as two single ones
            before, after = (
                [
                    ["".join(text.replace('"', "''").split()) for text in c]
                    for c in mentions(document)
                ]
                for document in (before, after)
            )
            assert after == before
        else:
            assert (after.text, after.clusters) == (before.text, before.clusters)


@pytest.mark.parametrize("format", ["conll", "spacy"])
def test_trees_and_speakers_round_trip(tmp_path, format):
    trees, document = story("a")
    add_trees(document, parse_trees([(1, trees)], "trees"))
    document = replace(document, speakers=[Turn(0, len(document.text), "Ann Lee")])
    write_corpus(tmp_path / f"a.{format}", [document], format)
    (back,) = read_corpus(tmp_path / f"a.{format}")
    assert (back.phrases, back.speakers) == (document.phrases, document.speakers)


def test_other_fields_pass_through_spacy(tmp_path):
    record = {"id": "a", **json.loads(JSONL), "source": {"page": 3}}
    write_corpus(tmp_path / "a.spacy", read(tmp_path, "jsonl", json.dumps(record)), "spacy")
    write_corpus(tmp_path / "b.jsonl", read_corpus(tmp_path / "a.spacy"), "jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_bytes()) == record


@pytest.mark.parametrize("format", FORMATS)
def test_a_gz_ending_is_written_and_read_as_gzip(cli, tmp_path, format):
    (tmp_path / "in.json").write_text(JSONL, encoding="utf-8")
    assert cli("convert", "in.json", f"out.{format}.gz").status == 0
    assert gzip.decompress((tmp_path / f"out.{format}.gz").read_bytes())
    assert [mentions(d) for d in read_corpus(tmp_path / f"out.{format}.gz")] == [MENTIONS]


def test_offsets_that_cut_a_word_get_a_note(cli):
    in_bytes = JSONL.replace("[9, 12]", "[10, 13]").encode()
    run = cli("convert", "-", "out.jsonl", "--from", "jsonl", stdin=in_bytes)
    assert run.status == 0 and "note: <stdin>:1: a mention cuts a word in two" in run.err


@pytest.mark.parametrize("ending", ["json", "jsonl"])
def test_a_json_array_is_a_corpus_too(tmp_path, ending):
    array = json.dumps([json.loads(JSONL)] * 2, indent=1)
    assert [mentions(d) for d in read(tmp_path, ending, array)] == [MENTIONS] * 2


def test_the_nulls_of_a_data_frame_are_absent_fields(tmp_path):
    record = {**json.loads(JSONL), "turns": None, "coverage": None, "coref_format": 1.0}
    assert mentions(read(tmp_path, "jsonl", json.dumps(record))[0]) == MENTIONS


@pytest.mark.parametrize(
    "arguments",
    [
        ("convert", "corpus/c.conllu", "corpus/c.conllu"),
        ("convert", "corpus", "corpus/../corpus/c.conllu"),
        ("evaluate", "corpus/c.conllu", "-o", "corpus/c.conllu"),
    ],
)
def test_no_command_overwrites_its_corpus(cli, tmp_path, arguments):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/c.conllu").write_text(CONLLU, encoding="utf-8")
    run = cli(*arguments)
    assert run.status == 2 and "one of the inputs" in run.err
    assert (tmp_path / "corpus/c.conllu").read_text(encoding="utf-8") == CONLLU


def test_train_refuses_at_once_to_replace_a_users_file(cli, tmp_path):
    (tmp_path / "c.jsonl").write_text(JSONL, encoding="utf-8")
    (tmp_path / "ranker.npz").write_text("mine")
    run = cli("train", "c.jsonl", ".", "--base", "never_loaded")
    assert run.status == 1 and "ranker.npz is no part of a model" in run.err
    assert (tmp_path / "ranker.npz").read_text() == "mine"


def test_tne_keeps_singletons_and_leaves_out_appositives(tmp_path):
    text = "A monk, Tenzin, left Tibet. He wept."
    spans = [(0, 6), (8, 14), (21, 26), (28, 30)]
    phrases = [{"id": i, "first_char": a, "last_char": b} for i, (a, b) in enumerate(spans)]
    chains = [{"members": [0, 1, 3]}, {"members": [2]}]
    path = tmp_path / "tne.jsonl"
    path.write_text(json.dumps({"id": "r1", "text": text, "nps": phrases, "coref": chains}))
    (document,) = tne.read(path)
    assert mentions(document) == [["A monk", "He"], ["Tibet"]] and document.coverage == "partial"


def test_a_document_is_cut_into_sections_with_their_mentions():
    text = "Eye pressure rose in young mice. It is high.\n\nIt fell. The pressure varies."
    document = Document("a", text, [[(0, 12), (33, 35), (46, 48), (55, 67)]])
    assert [mentions(section) for section in sections(document, words=10)] == [
        [["Eye pressure", "It"]],
        [["It", "The pressure"]],
    ]


def test_the_workflow_keeps_a_corpuss_scheme(tmp_path):
    write_data(tmp_path / "data")
    sources.convert(tmp_path / "data", tmp_path)
    assert [d.extra for d in read_corpus(tmp_path / "tne/dev.spacy")] == [{"scheme": "tne"}]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyError), atomic(tmp_path / "out") as file:
        file.write(b"new")
        raise KeyError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("command", ["convert", "resolve"])
def test_our_conllu_loads_in_udapi(cli, tmp_path, command):
    need_package("udapi")
    import udapi

    record = {"text": "Nora sold her car.\n\nIt ran.", "clusters": [[[0, 4], [10, 13]]]}
    (tmp_path / "in.jsonl").write_text(2 * (json.dumps(record) + "\n"))
    assert cli(command, "in.jsonl", *["-o"] * (command == "resolve"), "out.conllu").status == 0
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    found = [[" ".join(w.form for w in m.words) for m in entity.mentions] for entity in entities]
    assert found.count(["Nora", "her"]) == 2


@pytest.mark.parametrize(
    "name", ["fantasycoref", "litbank/coref/conll", "gum/dep/GUM_court_loan.conllu"]
)
def test_real_corpora_round_trip(data, tmp_path, name):
    documents = list(read_corpus(data / name, broken=BrokenMentions(skip=True)))[:3]
    assert all(len(document.clusters) > 5 for document in documents)
    for format in ("spacy", "conllu", "jsonl"):
        write_corpus(tmp_path / f"out.{format}", documents, format)
        back = read_corpus(tmp_path / f"out.{format}")
        assert [(d.text, d.clusters) for d in back] == [(d.text, d.clusters) for d in documents]
