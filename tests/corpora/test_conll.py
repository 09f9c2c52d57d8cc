"""Both CoNLL formats as the official scorers read them, and ``evaluate`` on them."""

import json
import re

import pytest
from helpers import need_package
from test_corpora import CONLL, mentions, read

from spacy_coref_rank import CorpusError
from spacy_coref_rank.corpora.alignment import tree_head, words_of
from spacy_coref_rank.corpora.document import BrokenMentions
from spacy_coref_rank.corpora.files import read_corpus

WORDS = ["Her", "#", "2", "car", "ran", "it"]
BRACKETS = ["(1(2)", "_", "_", "1)", "_", "(1)"]
COREFUD = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = a
# global.Entity = eid-etype-head-other
# sent_id = a-1
# text = A man came who sang.
# meta::genre = fiction
1	A	a	DET	DT	_	2	det	2:det	Entity=(e1[1/2]-person-2-infstat:new|MSeg=A
2	man	man	NOUN	NN	_	3	nsubj	3:nsubj	Entity=e1[1/2])
3	came	come	VERB	VBD	_	0	root	0:root	_
4	who	who	PRON	WP	_	5	nsubj	5:nsubj	Entity=(e1[2/2]-person-2-infstat:new
5	sang	sing	VERB	VBD	_	2	acl	2:acl	Entity=e1[2/2])|SpaceAfter=No
6	.	.	PUNCT	.	_	3	punct	3:punct	_

# sent_id = a-2
# text = He's sold his old car.
1-2	He's	_	_	_	_	_	_	_	_
1	He	he	PRON	PRP	_	3	nsubj	3:nsubj	Entity=(e1-person-1)
2	's	have	AUX	VBZ	_	3	aux	3:aux	_
3	sold	sell	VERB	VBN	_	0	root	0:root	_
4	his	his	PRON	PRP$	_	6	nmod	_	Bridge=e1<e2|Entity=(e2-object-4(e1-person-1)
4.1	#Gen	_	_	_	_	_	_	6:nmod	Entity=(e1-person-1)
5	old	old	ADJ	JJ	_	6	amod	6:amod	_
6	car	car	NOUN	NN	_	3	obj	3:obj	Entity=e2)|SpaceAfter=No
7	.	.	PUNCT	.	_	3	punct	3:punct	_

# sent_id = a-3
# text = It ran
1	It	it	PRON	PRP	_	2	nsubj	2:nsubj	Entity=(e2-object-1)
2	ran	run	VERB	VBD	_	0	root	0:root	_

"""
TEXT = "A man came who sang. He's sold his old car. It ran"


def table(row, brackets=BRACKETS, begin="# begin document "):
    rows = (row.format(i=i, word=WORDS[i], coref=coref) for i, coref in enumerate(brackets))
    return "\n".join([begin, *rows, "# end document\n"])


def record(*clusters):
    spans = [[re.search(rf"\b{m}", TEXT).span() for m in cluster] for cluster in clusters]
    return json.dumps({"id": "a", "text": TEXT, "clusters": spans})


@pytest.fixture
def run(cli, tmp_path):
    """Write the files, whose names have _ for a dot, and run a command that must succeed."""

    def run(*arguments, **files):
        for name, content in files.items():
            (tmp_path / name.replace("_", ".")).write_bytes(content.encode())
        done = cli(*arguments)
        assert done.status == 0, done.err
        return done

    return run


def muc(done):
    scores = json.loads(done.out)
    return pytest.approx((scores["coref_muc_p"], scores["coref_muc_r"]))


@pytest.mark.parametrize(
    "row",
    [
        "{i}\t{word}\t{coref}",
        "{i} {word} {coref}",
        "{word}\t{coref}",
        "doc\t{word}\t{coref}",
        "doc\t{i}\t{word}\t{coref}",
        "doc\t0\t{i}\t{word}\t{coref}\t",
        "doc\t0\t{i}\t{word}\tNN\tlemma\t{coref}",
        "{i}\t{word}\tlemma\t_\tNN\t_\t{coref}",
    ],
)
def test_any_table_whose_last_column_has_the_brackets(tmp_path, row):
    (document,) = read(tmp_path, "conll", table(row))
    assert document.id == "sample" and mentions(document) == [["Her"], ["Her # 2 car", "it"]]


@pytest.mark.parametrize(
    ("brackets", "expected", "note"),
    [
        (["(1(2", "", "2)1)", "", "(2)", "(1)"], [["Her # 2", "it"], ["ran"]], "two clusters"),
        (["(1", "-", "-", "1)(1", "1)", "-"], [["Her # 2 car ran", "car"]], ""),
        (["(1+2)", "-", "-", "(1)", "-", "(1)"], [["car", "it"]], "two antecedents"),
        (["(man-1", "-", "-", "(a-2)man-1)", "-", "-"], [["Her # 2 car"], ["car"]], ""),
    ],
)
def test_brackets_are_read_as_the_reference_scorer_does(tmp_path, brackets, expected, note):
    broken = BrokenMentions()
    (document,) = read(tmp_path, "conll", table("{i}\t{word}\t{coref}", brackets), broken=broken)
    assert mentions(document) == expected
    assert [note in rule for rule in broken.notes] == ([True] if note else [])


def test_a_line_outside_the_documents_is_reported(run):
    done = run("convert", "a.conll", "b.jsonl", a_conll="My corpus\n" + CONLL)
    assert "note: a.conll:1: a line outside" in done.err


def test_a_response_without_words_is_aligned_by_position(run):
    files = {"a_conll": table("{i}\t{word}\t{coref}"), "b_conll": table("{coref}")}
    assert muc(run("evaluate", "a.conll", "b.conll", "--json", **files)) == (1, 1)


def test_conll_keeps_its_other_columns_and_its_documents_name(run):
    source = CONLL.replace("part 002", "part 2")
    out = run("convert", "a.conll", "-", "--to", "conll", a_conll=source).out
    assert out.startswith("#begin document (bc/show/00/a); part 2\n") and "\tsell\t01\t" in out


def test_discontinuous_and_zero_mentions_are_read_by_a_rule_that_is_reported(run, tmp_path):
    done = run("convert", "a.conllu", "b.jsonl", a_conllu=COREFUD)
    (document,) = read_corpus(tmp_path / "b.jsonl")
    assert mentions(document) == [["A man", "He", "his"], ["his old car", "It"]]
    assert "a.conllu:7: a discontinuous mention" in done.err and ":21: a zero mention" in done.err


@pytest.mark.parametrize(("head", "part"), [("4", "who sang"), ("", "A man")])
def test_the_marked_head_or_else_the_tree_chooses_the_part(tmp_path, head, part):
    (document,) = read(tmp_path, "conllu", COREFUD.replace("person-2", f"person-{head}"))
    assert mentions(document)[0][0] == part


def test_a_missing_part_is_broken(tmp_path):
    with pytest.raises(CorpusError, match=r":7: the discontinuous mention e1\[1/2\] lacks a part"):
        read(tmp_path, "conllu", COREFUD.replace("e1[2/2]", "e3"))


def test_conllu_to_conllu_loses_nothing(run):
    source = COREFUD + COREFUD.replace("id = a", "id = b")
    assert run("convert", "a.conllu", "-", "--to", "conllu", a_conllu=source).out == source


def test_a_skipped_bracket_is_all_that_is_dropped(run):
    source = COREFUD.replace("0:root\t_", "0:root\tEntity=(e9-event-1", 1)
    done = run("convert", "a.conllu", "-", "--to", "conllu", "--skip-broken", a_conllu=source)
    assert done.out == COREFUD


def entities_in_udapi(path):
    need_package("udapi")
    import udapi

    return [
        [
            " ".join(f"*{w.form}" if w is m.head else w.form for w in m.words)
            for m in entity.mentions
        ]
        for entity in udapi.Document(str(path)).coref_entities
    ]


def test_the_entities_of_two_files_stay_apart(run, tmp_path):
    run("convert", ".", "both.conllu", a_conllu=COREFUD, b_conllu=COREFUD)
    assert entities_in_udapi(tmp_path / "both.conllu") == 2 * entities_in_udapi(
        tmp_path / "a.conllu"
    )
    assert "Bridge=f2e1<f2e2" in (tmp_path / "both.conllu").read_text()


def without_entities(conllu):
    return re.sub(r"(Entity|Bridge)=[^|\n]*\|?|(?<=\t)_$", "", conllu, flags=re.MULTILINE)


def test_clusters_go_into_the_gold_files_own_tokens_and_sentences(run, tmp_path):
    ours = record(["ma", "He's", "He'"], ["his old car. It", "It"])
    run("evaluate", "a.conllu", "b.jsonl", "-o", "c.conllu", a_conllu=COREFUD, b_jsonl=ours)
    assert without_entities((tmp_path / "c.conllu").read_text()) == without_entities(COREFUD)
    assert entities_in_udapi(tmp_path / "c.conllu") == [
        ["*man", "*He 's"],
        ["his #Gen old *car .", "*It"],
    ]


def test_the_model_fills_in_a_file_without_clusters(run, tmp_path):
    blind = re.sub(r"\t$", "\t_", without_entities(COREFUD), flags=re.MULTILINE)
    done = run("evaluate", "a.conllu", "-o", "b.conllu", a_conllu=blind)
    assert "no clusters to score against" in done.err
    assert any({"He", "his"} <= set(c) for c in mentions(next(read_corpus(tmp_path / "b.conllu"))))


@pytest.mark.parametrize(
    ("ours", "exact", "by_head"),
    [
        ([["man", "He", "his"], ["car", "It"]], (1 / 3, 1 / 3), (1, 1)),
        ([["his old", "It"]], (0, 0), (0, 0)),
        ([["car", "It"], ["old car", "He"]], (0, 0), (0, 0)),  # the closer span takes the match
        ([["car", "It"], ["his old car"]], (0, 0), (1, 1 / 3)),  # but a singleton does not
    ],
)
def test_matching_by_head(run, ours, exact, by_head):
    command = ("evaluate", "a.conllu", "b.jsonl", "--json")
    assert muc(run(*command, a_conllu=COREFUD, b_jsonl=record(*ours))) == exact
    assert muc(run(*command, "--match", "head")) == by_head


def test_a_gold_without_trees_is_parsed_for_its_heads(run):
    files = {"a_jsonl": record(["his old car", "It"]), "b_jsonl": record(["car", "It"])}
    assert muc(run("evaluate", "a.jsonl", "b.jsonl", "--json", "--match", "head", **files)) == (
        1,
        1,
    )


def test_a_wrong_singleton_lowers_the_score(run):
    files = {"a_jsonl": record(["He", "his"]), "b_jsonl": record(["He", "his"], ["car"])}
    done = run("evaluate", "a.jsonl", "b.jsonl", "--json", "--singletons", **files)
    assert json.loads(done.out)["coref_b3_p"] == pytest.approx(2 / 3)


def test_heads_agree_with_udapi_on_gum(data):
    need_package("udapi")
    import udapi
    from udapi.block.corefud.movehead import MoveHead

    path = data / "gum/dep/GUM_news_iodine.conllu"
    (ours,), theirs = read_corpus(path), udapi.Document(str(path))
    MoveHead().apply_on_document(theirs)
    place = {node: i for i, node in enumerate(theirs.nodes)}
    expected = {
        (place[m.words[0]], place[m.words[-1]], place[m.head]) for m in theirs.coref_mentions
    }
    spans = [words_of(ours, mention) for cluster in ours.clusters for mention in cluster]
    found = {(words[0], words[-1], tree_head(ours, words)) for words in spans}
    assert len(found & expected) >= 0.99 * len(expected) > 100
