"""Raw text labelled by the accurate model, for the fast ranker to learn from."""

from collections.abc import Iterator, Sequence

import spacy
from tqdm import tqdm

from ..annotations import views
from ..corpora.docs import from_doc
from ..corpora.document import Document
from ..training.parsed_corpus import ParsedCorpus


def labelled_by(
    teacher: str, corpora: Sequence[str], base: str, cache: str, max_words: int
) -> Iterator[Document]:
    """Yield the first ``max_words`` of each corpus, with the teacher's clusters for its own."""
    nlp = spacy.blank("en")
    ranker = nlp.add_pipe("coref_ranker", config={"pretrained": teacher})
    for corpus in corpora:
        n_words = 0
        for example in tqdm(
            ParsedCorpus([corpus], [base], cache=cache)(nlp), desc=corpus, mininterval=5
        ):
            if n_words >= max_words:
                break
            doc = ranker(example.predicted)
            n_words += len(doc)
            clusters = [cluster.offsets for cluster in views.clusters(doc)]
            # Naming a scheme, even ours, keeps a document from the anaphoricity classifier.
            yield Document(
                from_doc(example.reference).id, doc.text, clusters, extra={"scheme": "ours"}
            )
