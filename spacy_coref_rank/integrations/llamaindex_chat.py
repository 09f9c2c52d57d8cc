"""A LlamaIndex query transform that makes a follow-up question stand alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..chat.messages import latest_first
from ..chat.rewriting import check_min_score, follow_up
from ..core.errors import missing_extra
from ..pipeline.coref_ranker import ranker_of
from .pipelines import default_pipeline

try:
    from llama_index.core.indices.query.query_transform.base import BaseQueryTransform
    from llama_index.core.memory import BaseMemory
    from llama_index.core.schema import QueryBundle
except ImportError as error:
    raise missing_extra("CorefQueryTransform", "llamaindex") from error


class CorefQueryTransform(BaseQueryTransform):
    """Rewrites a query by the chat so far, in place of a condensing prompt.

    The chat is the ``chat_history`` of a call's metadata, or else ``history``: a memory, or a list
    of messages that the application appends to. The query gains its edits, and is followed by its
    topic if ``with_topic``. If a word stays unresolved, ``fallback`` transforms the query instead,
    and finds the chat in its metadata.
    """

    def __init__(
        self,
        history: BaseMemory | Sequence[Any] | None = None,
        nlp: Language | None = None,
        *,
        min_score: float | None = None,
        with_topic: bool = True,
        fallback: BaseQueryTransform | None = None,
    ) -> None:
        super().__init__()
        check_min_score(min_score)
        self.history, self.nlp = history, default_pipeline() if nlp is None else nlp
        ranker_of(self.nlp)
        self.min_score, self.with_topic, self.fallback = min_score, with_topic, fallback

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """There is no prompt to update."""

    def _run(self, query_bundle: QueryBundle, metadata: dict[str, Any]) -> QueryBundle:
        asked = query_bundle.query_str
        history = _before(asked, metadata.get("chat_history", self.history))
        question = follow_up(self.nlp, [*history, ("user", asked)], self.min_score)
        if question.unresolved and self.fallback is not None:
            return self.fallback.run(query_bundle, {**metadata, "chat_history": history})
        query = question.query if self.with_topic else question.text
        if query == asked:
            return query_bundle
        # Retrievers embed these strings in place of the query, and trust a stored embedding.
        embedded = query_bundle.custom_embedding_strs
        embedded = embedded and [query if text == asked else text for text in embedded]
        return replace(
            query_bundle, query_str=query, custom_embedding_strs=embedded, embedding=None
        )


def _before(asked: str, history: BaseMemory | Sequence[Any] | None) -> list[Any]:
    """Return the earlier messages. An application may have stored the question already."""
    if history is None:
        raise ValueError(
            "CorefQueryTransform has no chat. Give it history=, or call it with "
            "metadata={'chat_history': messages}."
        )
    if isinstance(history, str):
        raise TypeError("The history is a string, which does not say who spoke. Give its messages.")
    messages = history.get_all() if isinstance(history, BaseMemory) else list(history)
    last = next(latest_first(messages), None)
    return messages[:-1] if last and last.is_users and last.text == asked else messages
