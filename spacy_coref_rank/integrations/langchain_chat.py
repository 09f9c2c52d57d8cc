"""A LangChain runnable that makes a follow-up question stand alone, without a language model."""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language

from ..chat.rewriting import check_min_score, follow_up
from ..core.errors import missing_extra
from ..pipeline.coref_ranker import ranker_of
from .pipelines import default_pipeline

try:
    from langchain_core.prompt_values import PromptValue
    from langchain_core.runnables import Runnable, RunnableConfig
except ImportError as error:
    raise missing_extra("CorefQuestionRewriter", "langchain") from error

_QUESTION_KEYS, _HISTORY_KEYS = ("input", "question"), ("chat_history", "history")


class CorefQuestionRewriter(Runnable[Any, str]):
    """Turns a question and its history into a query, in place of ``prompt | llm | parser``.

    The input is a list of messages, or a dict with ``messages``, or with ``input`` or ``question``
    and ``chat_history`` or ``history``. The output is the question with its edits, followed by its
    topic if ``with_topic``. If a word stays unresolved, ``fallback`` gets the input and answers
    in its place.
    """

    def __init__(
        self,
        nlp: Language | None = None,
        *,
        min_score: float | None = None,
        with_topic: bool = True,
        fallback: Runnable[Any, str] | None = None,
    ) -> None:
        check_min_score(min_score)
        self.nlp = default_pipeline() if nlp is None else nlp
        ranker_of(self.nlp)
        self.min_score, self.with_topic, self.fallback = min_score, with_topic, fallback

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> str:
        """Return the query. Callbacks and tracing see this as one step of a chain."""
        # LangChain passes ``config`` by its name, which its own annotation does not allow for.
        return self._call_with_config(self._query, input, config)  # type: ignore[arg-type]

    def _query(self, input: Any, config: RunnableConfig) -> str:
        question = follow_up(self.nlp, _messages(input), self.min_score)
        if question.unresolved and self.fallback is not None:
            return self.fallback.invoke(input, config)
        return question.query if self.with_topic else question.text


def _messages(input: Any) -> Any:
    if isinstance(input, PromptValue):
        return input.to_messages()
    if isinstance(input, str):
        return [("user", input)]
    if not isinstance(input, Mapping):
        return input
    question = next((input[key] for key in _QUESTION_KEYS if key in input), None)
    if question is None:
        if "messages" in input:
            return input["messages"]
        raise ValueError(
            f"The input has the keys {list(input)}. Give 'messages', or 'input' and 'chat_history'."
        )
    history: Any = next((input[key] for key in (*_HISTORY_KEYS, "messages") if input.get(key)), [])
    if isinstance(history, str):
        raise TypeError("The history is a string, which does not say who spoke. Give its messages.")
    return [*history, ("user", question) if isinstance(question, str) else question]
