"""Raw text labelled by the accurate model, for the fast finder and ranker to learn from."""

from collections.abc import Iterator, Sequence

import spacy
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_coref_rank.corpora.docs import from_doc
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.pipeline.coref_ranker import CorefRanker, ranker_of
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus


def labelled_by(
    teacher: str, corpora: Sequence[str], base: str, cache: str, max_words: int
) -> Iterator[Document]:
    """Yield the first ``max_words`` of each corpus, with the teacher's labels for its own."""
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"pretrained": teacher})
    for corpus in corpora:
        n_words = 0
        for example in tqdm(
            ParsedCorpus([corpus], [base], cache=cache)(nlp), desc=corpus, mininterval=5
        ):
            if n_words >= max_words:
                break
            n_words += len(example.predicted)
            yield labelled(ranker_of(nlp), example.predicted, from_doc(example.reference).id)


def labelled(teacher: CorefRanker, doc: Doc, name: str) -> Document:
    """Return a parsed Doc's text with the teacher's clusters, and all its mentions as a layer."""
    analysis = teacher.analyse([doc])
    prediction, words = teacher.rank(analysis, [doc]), analysis.words
    chars = [(start, end) for start, end in prediction.chars.tolist()]
    first, stop = analysis.encoded.all_mentions()
    mentions = zip(words.start_char[first].tolist(), words.end_char[stop - 1].tolist(), strict=True)
    return Document(
        name,
        doc.text,
        clusters=[[chars[row] for row in rows] for rows in prediction.groups()],
        entities=[[mention] for mention in mentions],
        # Naming a scheme, even ours, keeps a document from the anaphoricity classifier.
        extra={"scheme": "ours"},
    )
