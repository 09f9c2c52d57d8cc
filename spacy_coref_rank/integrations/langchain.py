"""A LangChain text splitter whose chunks stand alone."""

from copy import deepcopy
from typing import Any

from spacy.language import Language

from ..core.errors import missing_extra
from .chunks import CutDocument, check_arguments, entities_key, resolve_source
from .pages import sources
from .pipelines import default_pipeline

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise missing_extra("CorefTextSplitter", "langchain") from error


class CorefTextSplitter(TextSplitter):
    """Cuts documents as ``splitter`` does, and names in each chunk whom its pronouns mean.

    A chunk keeps the metadata that ``splitter`` gives it, and gains ``entities``: the names of the
    entities that it mentions, if there are any. Without a ``format`` each document's is guessed.
    The other ``settings`` are those of ``resolve``. Consecutive pages of one source are read as
    one.
    """

    def __init__(
        self,
        splitter: Any,
        nlp: Language | None = None,
        *,
        format: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        if not hasattr(splitter, "split_text"):
            raise TypeError(f"splitter is a {type(splitter).__name__}, which has no split_text.")
        self.splitter, self.format, self.settings = splitter, format, settings
        self.nlp = default_pipeline() if nlp is None else nlp
        check_arguments(self.nlp, format, settings)

    def split_text(self, text: str) -> list[str]:
        """Return the resolved chunks of a text."""
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Return the resolved chunks of each text, with their metadata."""
        documents = []
        metadatas = metadatas or [{}] * len(texts)
        for source in sources(texts, metadatas):
            cut, pages = [], []
            for text, metadata in zip(texts[source], metadatas[source], strict=True):
                own = self._cut(text, metadata)
                pages.append(CutDocument(text, metadata, [chunk.page_content for chunk in own]))
                cut += own
            chunks = resolve_source(self.nlp, pages, self.splitter, self.format, self.settings)
            for document, chunk in zip(cut, chunks, strict=True):
                document.page_content = chunk.text
                if chunk.entities:  # Chroma refuses an empty list
                    key = entities_key(document.metadata)
                    document.metadata = {**document.metadata, key: chunk.entities}
            documents += cut
        return documents

    def _cut(self, text: str, metadata: dict[Any, Any]) -> list[Document]:
        """The splitters by heading have only ``split_text``, which gives Documents."""
        if hasattr(self.splitter, "create_documents"):
            return self.splitter.create_documents([text], metadatas=[metadata])
        parts = (Document(p) if isinstance(p, str) else p for p in self.splitter.split_text(text))
        return [Document(p.page_content, metadata=deepcopy(metadata) | p.metadata) for p in parts]
