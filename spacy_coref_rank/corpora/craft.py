"""CRAFT (Cohen et al. 2017): biomedical articles, with coreference as Knowtator XML.

The identity chains become clusters, and the other noun phrases singletons. An apposition is one
mention, as in OntoNotes. A discontinuous mention (*the CE/J … mice*) is left out, and so is one
that ends inside a word; the coverage is partial, so these are unknown rather than wrong.
"""

from pathlib import Path
from xml.etree import ElementTree

from ..core.errors import CorpusError
from ..core.spans import Offsets
from ..readers.encoding import read_text
from .document import Document, cuts_word

_SINGLETON_CLASSES = {"Noun Phrase", "Nonreferential pronoun"}
_IN_CHAIN = "Coreferring strings"
_IN_APPOSITION = {"APPOS Head", "APPOS Attributes"}


def read(annotations: Path, article: Path) -> Document:
    """Read a whole article from its Knowtator file and its text."""
    text = read_text(article)
    try:
        clusters = _clusters(ElementTree.fromstring(annotations.read_bytes()), text)
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise CorpusError(f"{annotations}: not a Knowtator file for {article} ({error})") from None
    return Document(article.stem, text, clusters, coverage="partial", extra={"scheme": "craft"})


def _clusters(root: ElementTree.Element, text: str) -> list[list[Offsets]]:
    pieces = {node.attrib["id"]: _pieces(node, text) for node in root.iter("annotation")}
    chains = _related(root, {_IN_CHAIN})
    appositions = _related(root, _IN_APPOSITION)
    for name, parts in appositions.items():
        edges = [edge for part in parts for piece in pieces[part] for edge in piece]
        pieces[name] = [(min(edges), max(edges))] if edges else []
    apposed = {part for parts in appositions.values() for part in parts}
    singletons = [
        [node.attrib["id"]]
        for node in root.iter("annotation")
        if node.attrib["id"] not in apposed
        and any(kind.get("id") in _SINGLETON_CLASSES for kind in node.iter("class"))
    ]
    seen: set[Offsets] = set()
    clusters = []
    for members in [*chains.values(), *singletons]:  # a span stays in the first that has it
        spans = {span for member in members if (span := _mention(pieces[member], text))} - seen
        seen |= spans
        clusters.append(sorted(spans))
    return sorted(filter(None, clusters))


def _pieces(annotation: ElementTree.Element, text: str) -> list[Offsets]:
    spans = [(int(s.attrib["start"]), int(s.attrib["end"])) for s in annotation.iter("span")]
    if any(end > len(text) for _, end in spans):
        raise ValueError(f"annotation {annotation.attrib['id']} lies beyond the text's end")
    return sorted(spans)


def _related(root: ElementTree.Element, properties: set[str]) -> dict[str, list[str]]:
    """Return for each annotation those that it points to by one of the properties."""
    annotation = {node.attrib["id"]: node.attrib["annotation"] for node in root.iter("vertex")}
    related: dict[str, list[str]] = {}
    for triple in root.iter("triple"):
        if triple.attrib["property"] in properties:
            subject, target = (annotation[triple.attrib[end]] for end in ("subject", "object"))
            related.setdefault(subject, []).append(target)
    return related


def _mention(pieces: list[Offsets], text: str) -> Offsets | None:
    """Return the span of a continuous mention of whole words, with its last bracket closed."""
    if len(pieces) != 1:
        return None
    written = text[slice(*pieces[0])]
    words = written.strip()
    start = pieces[0][0] + len(written) - len(written.lstrip())
    end = start + len(words)
    if not words or cuts_word(text, start) or cuts_word(text, end):
        return None
    if words.count("(") > words.count(")") and text.startswith(")", end):
        end += 1
    return start, end
