"""The real benepar, with small models that are trained here."""

import shutil
import warnings
from types import SimpleNamespace

import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, need_package, pipeline, texts
from spacy.tokens import DocBin
from tiny_corpus import story

from spacy_coref_rank import Tree, WeightsError

need_package("benepar")
pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")

SENTENCE = "Nora thanked her."
# Trained with its own label for a verb phrase, so that its trees differ from the built-in ones.
EXPECTED = "(S (NP (NNP Nora)) (PRED (VBD thanked) (NP (PRP her))) (. .))"
SETTINGS = {
    **dict.fromkeys(("use_chars_lstm", "use_pretrained", "predict_tags"), False),
    **dict.fromkeys(("char_lstm_input_dropout", "morpho_emb_dropout"), 0.0),
    **dict.fromkeys(("attention_dropout", "relu_dropout", "residual_dropout"), 0.0),
    **dict.fromkeys(("d_model", "d_ff", "d_label_hidden", "d_tag_hidden"), 64),
    "d_char_emb": 16,
    "use_encoder": True,
    "num_layers": 1,
    "num_heads": 2,
    "d_kv": 16,
    "encoder_max_len": 512,
    "force_root_constituent": True,
}


def train(folder, **settings):
    import nltk
    import torch
    from benepar.decode_chart import ChartDecoder
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser

    torch.manual_seed(0)
    lines = {line for i in range(8) for line in story(str(i))[0].replace("VP", "PRED").split("\n")}
    trees = [nltk.Tree.fromstring(f"(TOP {line})") for line in sorted(lines)]
    examples = []
    for tree in trees:
        for node in tree.subtrees():
            node.set_label(node.label().split("-")[0])
        words = tree.leaves()
        examples.append(SimpleNamespace(words=words, space_after=[True] * len(words), tree=tree))
    characters = ["\0", "\1", "\2", "\3", "\4", *sorted(set("".join(lines)))]
    parser = ChartParser(
        tag_vocab={"UNK": 0},
        label_vocab=ChartDecoder.build_vocab(trees),
        char_vocab={char: i for i, char in enumerate(characters)},
        hparams=HParams(**{**SETTINGS, **settings}),
    )
    if parser.pretrained_model is not None:
        parser.pretrained_model.requires_grad_(False)
    optimizer = torch.optim.Adam(parser.parameters(), 0.003)
    batch = parser.pad_encoded([parser.encode(example) for example in examples])
    batch.update(batch_size=len(examples), batch_num_tokens=sum(len(e.words) for e in examples))
    for _ in range(40):
        optimizer.zero_grad()
        parser.compute_loss(batch).backward()
        optimizer.step()
    if parser.pretrained_model is None:  # a training checkpoint; the folder is a release
        torch.save(
            {"config": parser.config, "state_dict": parser.state_dict()}, folder / "model.pt"
        )
        return str(folder / "model.pt")
    parser.pretrained_model.config.benepar = parser.config
    parser.pretrained_model.config.save_pretrained(folder)
    parser.retokenizer.tokenizer.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return str(folder)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    return train(tmp_path_factory.mktemp("benepar"), use_pretrained=True, pretrained_model=encoder)


def with_benepar(model):
    return pipeline(component="constituency_parser", backend="benepar", benepar_model=model)


def trees(doc):
    return [str(tree) for tree in doc._.constituency_trees]


def test_the_trees_are_benepars_and_the_tags_spacys(model, base):
    nlp = with_benepar(model)
    doc = nlp(SENTENCE)
    assert trees(doc) == [EXPECTED] and isinstance(doc._.constituency_trees[0], Tree)
    assert [token.tag_ for token in doc] == [token.tag_ for token in base(SENTENCE)]
    nlp.add_pipe("coref_ranker")
    assert texts(nlp(LAMP)) == LAMP_CLUSTERS


def test_docbin_and_two_processes(tmp_path):
    nlp = with_benepar(train(tmp_path, use_chars_lstm=True))
    docs = DocBin(store_user_data=True, docs=nlp.pipe([SENTENCE] * 4, n_process=2, batch_size=2))
    stored = DocBin().from_bytes(docs.to_bytes()).get_docs(nlp.vocab)
    assert [trees(doc) for doc in stored] == [[EXPECTED]] * 4


def test_whitespace(model):
    nlp = with_benepar(model)
    assert trees(nlp(" \n ")) == []
    doc = nlp("\n\nNora  thanked\nher.\n\n \n")
    assert EXPECTED in trees(doc) and len(trees(doc)) == len(list(doc.sents))


def test_long_sentences_go_to_the_built_in_parser_with_one_warning(model):
    nlp = with_benepar(model)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for count in (200, 300):  # too many pieces, and too many words
            doc = nlp.make_doc(f"{SENTENCE} We sold {'qzxv, ' * count}and pears.")
            for token in doc:
                token.is_sent_start = token.i in (0, 4)
            first, second = trees(nlp(doc))
            assert first == EXPECTED and "(VP (VBD sold)" in second
    assert sum("too long" in str(warning.message) for warning in caught) == 1


def test_benepars_own_component_is_reused(model):
    import benepar  # noqa: F401  (registers its factory)

    nlp = pipeline(component="benepar", model=model, disable_tagger=True)
    nlp.add_pipe("constituency_parser", config={"backend": "benepar", "benepar_model": "absent"})
    doc = nlp(SENTENCE)
    assert trees(doc) == [EXPECTED] and doc.to_bytes()


def test_a_saved_pipeline_holds_the_model(model, tmp_path):
    source = shutil.copytree(model, tmp_path / "source")
    earlier = tmp_path / "saved/constituency_parser/benepar/an earlier model's file"
    earlier.parent.mkdir(parents=True)
    earlier.touch()
    with_benepar(str(source)).to_disk(tmp_path / "saved")
    assert not earlier.exists()
    shutil.rmtree(source)
    assert trees(spacy.load(tmp_path / "saved")(SENTENCE)) == [EXPECTED]


def test_a_missing_model_gets_its_install_command():
    with pytest.raises(WeightsError, match=r"benepar.download\('benepar_absent'\)"):
        with_benepar("benepar_absent")(SENTENCE)
