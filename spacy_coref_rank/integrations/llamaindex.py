"""A LlamaIndex node parser whose nodes stand alone."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..core.errors import missing_extra
from ..pipeline.coref_ranker import ranker_of
from ..readers.formats import check_format
from .chunks import default_pipeline, guess_format, resolve_chunks

try:
    from llama_index.core.bridge.pydantic import Field, SerializeAsAny
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, RelatedNodeInfo
except ImportError as error:
    raise missing_extra("CorefNodeParser", "llamaindex") from error


class CorefNodeParser(NodeParser):
    """Cuts documents as ``parser`` does, and names in each node whom its pronouns mean.

    A node keeps its metadata, offsets and relationships. Its metadata gains ``entities``: the names
    of the entities that it mentions, which are not embedded or shown to the LLM. Without a
    ``format`` each document's is guessed. The other ``settings`` are those of ``resolve``.
    """

    parser: SerializeAsAny[NodeParser]
    nlp: Any = Field(exclude=True)
    format: str | None
    settings: dict[str, Any]

    def __init__(
        self,
        parser: NodeParser,
        nlp: Language | None = None,
        *,
        format: str | None = None,
        **settings: Any,
    ) -> None:
        if format is not None:
            check_format(format)
        nlp = default_pipeline() if nlp is None else nlp
        ranker_of(nlp)
        fields: dict[str, Any] = {
            "parser": parser,
            "nlp": nlp,
            "format": format,
            "settings": settings,
        }
        super().__init__(**fields)

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex stores this component."""
        return "CorefNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parsed = []
        for document in nodes:
            cut = self.parser([document], show_progress=show_progress, **kwargs)
            self._resolve(document, cut)
            parsed += cut
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Any]
    ) -> list[BaseNode]:
        """The wrapped parser has set the offsets and links, by the text as it was."""
        return nodes

    def _resolve(self, document: BaseNode, nodes: Sequence[BaseNode]) -> None:
        text = document.get_content()
        format = self.format or guess_format(text, self.parser, document.metadata)
        contents = [node.get_content() for node in nodes]
        chunks = resolve_chunks(self.nlp, text, format, contents, self.settings)
        for node, chunk in zip(nodes, chunks, strict=True):
            added = chunk.metadata(node.metadata)
            node.set_content(chunk.text)
            node.metadata = {**node.metadata, **added}
            node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *added]
            node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *added]
        _refresh_links(nodes)


def _refresh_links(nodes: Sequence[BaseNode]) -> None:
    """A link holds the hash of the node that it leads to."""
    hashes = {node.node_id: node.hash for node in nodes}
    for node in nodes:
        for related in node.relationships.values():
            for link in [related] if isinstance(related, RelatedNodeInfo) else related:
                link.hash = hashes.get(link.node_id, link.hash)
