"""A LlamaIndex node parser whose nodes stand alone."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spacy.language import Language

from ..core.errors import missing_extra
from ..pipeline.known_setting import KnownSetting
from .chunks import CONTEXT, ENTITIES, CutDocument, checked_settings, free_key, resolve_source
from .pages import sources
from .pipelines import default_pipeline, describe, load_described

try:
    from llama_index.core.bridge.pydantic import BaseModel, field_serializer
    from llama_index.core.callbacks import CallbackManager
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, RelatedNodeInfo

    from .llamaindex_parsers import dump_parser, load_parser
except ImportError as error:
    raise missing_extra("CorefNodeParser", "llamaindex") from error

SEPARATOR = "; "  # between the entities' names, since the vector stores take no list


class CorefNodeParser(NodeParser):
    """Cuts documents as ``parser`` does, and makes each node stand alone.

    With ``mode="replace"`` pronouns are replaced. With ``"context"`` the text stays as it is, and
    a line before it names what it refers to; that line is also the metadata's ``context``. With
    ``"metadata"`` the line is only there, from where LlamaIndex embeds it and shows it to the LLM.

    A node keeps its metadata, offsets and relationships. Its metadata gains ``entities``: the
    proper names of the entities that it mentions, joined by "; ", which are not embedded or shown
    to the LLM. Without a ``format`` each document's is guessed. ``known`` is as for ``read``, and
    the other ``settings`` are those of ``Reading.chunk`` or ``Reading.context_line``. Consecutive
    pages of one source are read as one document.
    """

    parser: NodeParser
    nlp: Any
    format: str | None
    settings: dict[str, Any]

    def __init__(
        self,
        parser: NodeParser,
        nlp: Language | None = None,
        *,
        format: str | None = None,
        mode: str = "replace",
        known: KnownSetting | None = None,
        **settings: Any,
    ) -> None:
        nlp = default_pipeline() if nlp is None else nlp
        fields: dict[str, Any] = {
            "parser": parser,
            "nlp": nlp,
            "format": format,
            "settings": checked_settings(nlp, format, mode, known, settings),
        }
        super().__init__(**fields)

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex stores this component."""
        return "CorefNodeParser"

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> "CorefNodeParser":
        """Load what ``to_dict`` gave. Pass ``nlp`` or ``parser`` where a dict cannot hold it."""
        given = {**data, **kwargs}
        parser, nlp = given["parser"], given.get("nlp")
        if nlp is None:
            raise ValueError("The stored CorefNodeParser names no pipeline. Pass it as nlp=.")
        settings = {key: value for key, value in kwargs.items() if key not in cls.model_fields}
        return cls(
            load_parser(parser) if isinstance(parser, Mapping) else parser,
            load_described(nlp) if isinstance(nlp, Mapping) else nlp,
            format=given["format"],
            **{**given["settings"], **settings},
        )

    # An ingestion cache's key is made of the dict, so it holds all that decides the nodes.
    @field_serializer("nlp")
    def _dump_nlp(self, nlp: Language) -> dict[str, Any]:
        return describe(nlp)

    @field_serializer("parser")
    def _dump_parser(self, parser: NodeParser) -> dict[str, Any]:
        return dump_parser(parser)

    def __getstate__(self) -> dict[str, Any]:
        """Return the state of a copy.

        LlamaIndex deletes from a live component what does not pickle, so it is given a copy.
        """
        stand_ins = {"parser": self.parser.model_copy(), "callback_manager": CallbackManager([])}
        return BaseModel.__getstate__(self.model_copy(update=stand_ins))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore the fields directly.

        LlamaIndex would pass every field to ``__init__``, which takes them for settings.
        """
        BaseModel.__setstate__(self, state)

    async def _aparse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        """Work in a thread, on one source at a time, so that a cancelled run soon ends."""
        parsed = []
        for source in _sources(nodes):
            parsed += await asyncio.to_thread(self._parse_nodes, source, show_progress, **kwargs)
        return parsed

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parsed = []
        for source in _sources(nodes):
            cut, pages = [], []
            for page in source:
                own = self.parser([page], show_progress=show_progress, **kwargs)
                contents = [node.get_content() for node in own]
                pages.append(CutDocument(page.get_content(), page.metadata, contents))
                cut += own
            self._resolve(pages, cut)
            parsed += cut
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Any]
    ) -> list[BaseNode]:
        """Return the nodes as they are.

        The wrapped parser has set the offsets and links, by the text as it was.
        """
        return nodes

    def _resolve(self, pages: Sequence[CutDocument], nodes: Sequence[BaseNode]) -> None:
        chunks = resolve_source(self.nlp, pages, self.parser, self.format, self.settings)
        for node, chunk in zip(nodes, chunks, strict=True):
            names = SEPARATOR.join(name.replace(SEPARATOR, ", ") for name in chunk.entities)
            node.set_content(chunk.text)
            _add_metadata(node, ENTITIES, names, is_hidden=True)
            if chunk.context is not None:
                is_hidden = self.settings["mode"] == "context" or not chunk.context
                _add_metadata(node, CONTEXT, chunk.context, is_hidden)
        _refresh_links(nodes)


def _add_metadata(node: BaseNode, name: str, value: str, is_hidden: bool) -> None:
    """Add a value to a node's metadata. A hidden one is not embedded or shown to the LLM."""
    key = free_key(name, node.metadata)
    node.metadata = {**node.metadata, key: value}
    if is_hidden:
        node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, key]
        node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, key]


def _sources(documents: Sequence[BaseNode]) -> Iterator[Sequence[BaseNode]]:
    texts = [document.get_content() for document in documents]
    return (documents[run] for run in sources(texts, [d.metadata for d in documents]))


def _refresh_links(nodes: Sequence[BaseNode]) -> None:
    """Update each link, since it holds the hash of the node that it leads to."""
    hashes = {node.node_id: node.hash for node in nodes}
    for node in nodes:
        for related in node.relationships.values():
            for link in [related] if isinstance(related, RelatedNodeInfo) else related:
                link.hash = hashes.get(link.node_id, link.hash)
