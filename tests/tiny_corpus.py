"""A generated corpus, laid out like the real data folder."""

import gzip
import json
import random
import re
from dataclasses import replace

from spacy_coref_rank.corpora.detokenize import detokenize
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.files import write_corpus

WOMEN, MEN = ["Nora", "Clara", "Helen", "Lucy"], ["Peter", "Martin", "Oliver", "Frank"]
THINGS, PLACES = ["lamp", "boat", "clock", "table"], ["market", "harbour", "station"]
# A number after a label names the mention's entity.
TREES = [
    "(S (NP-1 (NNP {woman})) (VP (VBD bought) (NP-2 (DT a) (NN {thing}))"
    " (PP (IN at) (NP-4 (DT the) (NN {place})))) (. .))",
    "(S (NP-1 (PRP She)) (VP (VBD showed) (NP-2 (PRP it)) (PP (IN to) (NP-3 (NNP {man})))) (. .))",
    "(S (NP-3 (PRP He)) (VP (VBD liked) (NP-2 (DT the) (NN {thing}))) (. .))",
    "(S (NP-5 (NN Rain)) (VP (VBD hit) (NP-6 (DT a) (NN window))) (. .))",
    "(S (NP-3 (NNP {man})) (VP (VBD thanked) (NP-1 (PRP her))) (. .))",
    "(S (NP-7 (NNS Dogs)) (VP (VBD followed) (NP-1 (NNP {woman}))) (. .))",
]
TYPES = {"1": "person", "2": "object", "3": "person", "4": "place"}


def story(name):
    """The trees, and the document with every mention."""
    rng = random.Random(name)
    pools = {"woman": WOMEN, "man": MEN, "thing": THINGS, "place": PLACES}
    words = {slot: rng.choice(pool) for slot, pool in pools.items()}
    trees = [tree.format(**words) for tree in TREES[:3] + rng.sample(TREES[3:], 3)]
    leaves = re.compile(r"\((\S+) ([^\s()]+)\)")
    document, joined = Document(name, ""), " ".join(trees)
    sentences = [[word for _, word in leaves.findall(tree)] for tree in trees]
    detokenize(document, sentences, [False] * len(trees))
    document.columns["tags"] = [tag for tag, _ in leaves.findall(joined)]
    entities = {}
    for match in re.finditer(r"\(NP-(\d)((?: \([^()]+\))+)\)", joined):
        first = len(leaves.findall(joined[: match.start()]))
        at = document.words[first][0], document.words[first + match[2].count("(") - 1][1]
        entities.setdefault(match[1], []).append(at)
        document.types[at] = TYPES.get(match[1], "abstract")
    document.clusters = list(entities.values())
    return "\n".join(trees), document


def chains_only(document):
    return replace(document, clusters=[c for c in document.clusters if len(c) > 1], types={})


def with_dependencies(document):
    """An article depends on its noun, and every other word on its sentence's verb."""
    tags, heads, deps = document.columns["tags"], [], []
    for sentence in document.sentence_ranges():
        verb = next(i for i in sentence if tags[i] == "VBD")
        heads += [i + 1 if tags[i] == "DT" else verb for i in sentence]
        deps += ["root" if i == verb else "det" if tags[i] == "DT" else "dep" for i in sentence]
    return replace(document, columns={"tags": tags, "heads": heads, "deps": deps})


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _gum(folder):
    splits = ""
    for split, count in (("train", 4), ("dev", 1), ("test", 1)):
        genres = ("news", "academic", "vlog", "fiction")
        names = [f"GUM_{genre}_{split}{i}" for genre in genres for i in range(count)]
        splits += f"## {split}\n" + "".join(f"  * {name}\n" for name in names)
        for name in names:
            trees, document = story(name)
            _write(folder / f"const/{name}.ptb", trees)
            write_corpus(folder / f"dep/{name}.conllu", [with_dependencies(document)], "conllu")
            onto = folder / f"coref/ontogum/conllu/{name}.conllu"
            write_corpus(onto, [chains_only(document)], "conllu")
    _write(folder / "splits.md", splits)


def _lexicons(folder):
    nouns = {"person": ["woman", "man"], "artifact": THINGS, "location": PLACES}
    entries = {}
    for supersense, words in nouns.items():
        synsets = {f"{word}-n": {"members": [word]} for word in words}
        _write(folder / f"english-wordnet/noun.{supersense}.yaml", json.dumps(synsets))
        entries |= {word: {"n": {"sense": [{"synset": f"{word}-n"}]}} for word in words}
    _write(folder / "english-wordnet/entries-a.yaml", json.dumps(entries))
    births = [
        f"{name},{sex},5000"
        for sex, names in zip("FM", (WOMEN, MEN), strict=True)
        for name in names
    ]
    _write(folder / "ssa-names/yob2000.txt", "\n".join(births))
    gendered = [{"word": "woman", "gender": "f"}, {"word": "man", "gender": "m"}]
    _write(folder / "gendered-words/gendered_words.json", json.dumps(gendered))
    _write(folder / "nicknames/names.csv", "name1,relationship,name2\npeter,has_nickname,pete\n")


def _tne(folder, split):
    _, document = story(f"tne {split}")
    phrases = [
        {"id": f"np{start}", "first_char": start, "last_char": end}
        for cluster in document.clusters
        for start, end in cluster
    ]
    chains = [{"members": [f"np{start}" for start, _ in cluster]} for cluster in document.clusters]
    record = {"id": split, "text": document.text, "nps": phrases, "coref": chains}
    folder.mkdir(exist_ok=True)
    (folder / f"{split}-v1.1.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))


def _litbank_quotations(folder, name):
    """Two speakers take turns, each named after the quotation."""
    lines, quotations, mentions = [], [], []
    for i, speaker in enumerate(["Nora", "Peter"] * 3):
        quotation = f"“ I like the {THINGS[i % len(THINGS)]} , ”"
        lines.append(f"{quotation} said {speaker} .")
        quotations += [f"QUOTE\tQ{i}\t{i}\t0\t{i}\t6\t{quotation}", f"ATTRIB\tQ{i}\t{speaker}-0"]
        mentions += [
            f"MENTION\tT{i}\t{i}\t8\t{i}\t8\t{speaker}\tPER\tPROP",
            f"COREF\tT{i}\t{speaker}-0",
        ]
    _write(folder / f"quotations/tsv/{name}.txt", "\n".join(lines) + "\n")
    _write(folder / f"quotations/tsv/{name}.ann", "\n".join(quotations) + "\n")
    _write(folder / f"coref/tsv/{name}.ann", "\n".join(mentions) + "\n")


def _names(file):
    rows = []
    for i in range(16):
        document = story(f"names {i}")[1]
        for sentence in document.sentence_ranges():
            words = [document.text[slice(*document.words[word])] for word in sentence]
            rows += [f"{w}\t{'B-person' if w in WOMEN + MEN else 'O'}\n" for w in words] + ["\n"]
    _write(file, "".join(rows))


def _raw(folder):
    text = "\n\n".join(story(f"raw {i}")[1].text for i in range(3))
    for name in (
        "freshwiki/FreshWiki/txt/a.txt",
        "rust-book/src/a.md",
        "site-policy/Policies/a.md",
    ):
        _write(folder / name, text)
    turns = [{"speaker": "Chair", "content": f"{{cough}} {line}"} for line in text.split("\n\n")]
    _write(folder / "qmsum/data/Product/val/a.json", json.dumps({"meeting_transcripts": turns}))


def write_data(folder):
    """Returns the list of expected files."""
    _gum(folder / "gum")
    _lexicons(folder / "lexicons")
    for split in ("train", "dev", "test"):
        _write(folder / f"litbank/splits/{split}.ids", f"{split}.tsv\n")
        write_corpus(folder / f"litbank/coref/conll/{split}.conll", [story(split)[1]], "conll")
        _litbank_quotations(folder / "litbank", split)
    for split in ("train", "dev"):
        _tne(folder / "tne", split)
    for split in ("development", "validation"):
        _write(
            folder / f"gap/gap-{split}.tsv",
            "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
            f"{split}\tNora told Lucy that she won.\tshe\t20\tNora\t0\tTRUE\tLucy\t10\tFALSE\n",
        )
    _names(folder / "names/crossner/ner_data/ai/train.txt")
    _raw(folder / "raw")
    chapters = (story(f"chapter {i}")[1].text for i in range(120))
    _write(folder / "litbank/original/novel.txt", "\n\n".join(chapters))
    _write(folder / "masc-treebank/story.mrg", story("masc")[0])
    return {p.relative_to(folder).as_posix(): None for p in folder.rglob("*") if p.is_file()}
