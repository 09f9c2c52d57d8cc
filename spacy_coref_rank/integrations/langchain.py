"""A LangChain text splitter whose chunks stand alone."""

from copy import deepcopy
from typing import Any

from spacy.language import Language

from ..core.errors import missing_extra
from ..pipeline.known_setting import KnownSetting
from .chunks import CONTEXT, ENTITIES, CutDocument, checked_settings, free_key, resolve_source
from .pages import sources
from .pipelines import default_pipeline

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise missing_extra("CorefTextSplitter", "langchain") from error


class CorefTextSplitter(TextSplitter):
    """Cuts documents as ``splitter`` does, and makes each chunk stand alone.

    With ``mode="replace"`` pronouns are replaced. With ``"context"`` the text stays as it is, and
    a line before it names what it refers to; that line is also the metadata's ``context``. With
    ``"metadata"`` the line is only there.

    A chunk keeps the metadata that ``splitter`` gives it, and gains ``entities``: the proper names
    of the entities that it mentions, if there are any. Without a ``format`` each document's is
    guessed. ``known`` is as for ``read``, and the other ``settings`` are those of ``Reading.chunk``
    or ``Reading.context_line``. Consecutive pages of one source are read as one document.
    """

    def __init__(
        self,
        splitter: Any,
        nlp: Language | None = None,
        *,
        format: str | None = None,
        mode: str = "replace",
        known: KnownSetting | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        if not hasattr(splitter, "split_text"):
            raise TypeError(f"splitter is a {type(splitter).__name__}, which has no split_text.")
        self.splitter, self.format = splitter, format
        self.nlp = default_pipeline() if nlp is None else nlp
        self.settings = checked_settings(self.nlp, format, mode, known, settings)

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
                document.metadata = metadata = dict(document.metadata)
                if chunk.entities:  # Chroma refuses an empty list
                    metadata[free_key(ENTITIES, metadata)] = chunk.entities
                if chunk.context is not None:
                    metadata[free_key(CONTEXT, metadata)] = chunk.context
            documents += cut
        return documents

    def _cut(self, text: str, metadata: dict[Any, Any]) -> list[Document]:
        """Cut one text.

        The splitters by heading have only ``split_text``, which gives Documents.
        """
        if hasattr(self.splitter, "create_documents"):
            return self.splitter.create_documents([text], metadatas=[metadata])
        parts = (Document(p) if isinstance(p, str) else p for p in self.splitter.split_text(text))
        return [Document(p.page_content, metadata=deepcopy(metadata) | p.metadata) for p in parts]
