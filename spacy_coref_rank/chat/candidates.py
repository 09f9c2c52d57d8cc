"""The things that a chat's history mentions, which a follow-up question may be about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from spacy.tokens import Doc, Span, Token

from ..english.conversation_words import CLASS_NOUNS, NAMING_PARTICIPLES, RELATIONAL_NOUNS
from ..mentions import schema as s
from ..output.noun_phrases import is_plural
from .conversation import Conversation, stems
from .history import Excerpt
from .phrases import phrases_of

_MODIFIERS = ("compound", "amod", "nmod")


@dataclass(eq=False)
class Mention:
    """A noun phrase of the history."""

    span: Span
    head: Token
    excerpt: Excerpt
    stems: frozenset[str]
    is_name: bool
    is_plural: bool
    is_modifier: bool  # of a longer phrase's noun, as a maker's name is of its product's
    row: int | None  # in the mention table, if the resolver has it
    cluster: int | None

    def holds(self, other: "Mention") -> bool:
        """Return whether another mention of the same message lies within this one."""
        return self.span.start <= other.span.start and other.span.end <= self.span.end


@dataclass(eq=False)
class Candidate:
    """One thing, with its mentions in text order."""

    mentions: list[Mention] = field(default_factory=list)
    # What it is said to be: "a heat pump" in "The X2 is a heat pump".
    predicates: list[Mention] = field(default_factory=list)

    @cached_property
    def main(self) -> Mention:
        """The mention that a search needs: a name if there is one, and in the user's words."""

        def merit(mention: Mention) -> tuple[bool, bool, int]:
            is_full_name = mention.head.ent_type_ == "PERSON" and len(mention.span) == 2
            is_preferred = is_full_name or mention.excerpt.is_users
            return mention.is_name, is_preferred and not _is_class_noun(mention), len(mention.stems)

        return max(self.mentions, key=merit)

    @property
    def wordings(self) -> list[Mention]:
        """Its mentions and its predicates."""
        return self.mentions + self.predicates


def find_candidates(conversation: Conversation) -> list[Candidate]:
    """Group the history's noun phrases by their words, and by links that are seldom wrong."""
    candidates: list[Candidate] = []
    by_head: dict[tuple[Doc, int], Candidate] = {}
    for mention in _mentions(conversation):
        doc, subject = mention.span.doc, _described_by(mention)
        if subject and (doc, subject.i) in by_head:
            by_head[doc, subject.i].predicates.append(mention)
            continue
        same = _same_as(mention, candidates)
        if same is None and (noun := _noun_named_by(mention)):
            same = by_head.get((doc, noun.i))
        named = [c for c in candidates if any(m.is_name for m in c.mentions)]
        is_users = same is not None and same.mentions[0].excerpt.is_users
        # "The band" needs the history as much as a pronoun does, so it cannot replace one.
        if named and _is_class_noun(mention) and not is_users and same not in named:
            for linked in (c for c in named if _is_linked(mention, c)):
                linked.predicates.append(mention)
            continue
        if same is None:
            candidates.append(same := Candidate())
        same.mentions.append(mention)
        by_head.setdefault((doc, mention.head.i), same)
    return candidates


def _mentions(conversation: Conversation) -> Iterator[Mention]:
    table, prediction = conversation.mentions, conversation.prediction
    is_nominal = s.IS_NOMINAL[table["kind"]] & (table["is_event"] == 0)
    for number, (excerpt, doc) in enumerate(conversation.history_docs):
        rows = (is_nominal & (prediction.doc == number)).nonzero()[0].tolist()
        spans = [prediction.span(row) for row in rows]
        places = [(span.start, span.end, span.root.i) for span in spans]
        phrases = phrases_of(doc, excerpt, spans)
        for span in phrases:
            if not (words := stems(span.text)):
                continue
            head, start, end = span.root, span.start, span.end
            near = (
                (abs(a - start) + abs(b - end), row)
                for row, (a, b, root) in zip(rows, places, strict=True)
                if root == head.i or (start <= root < end and doc[root].dep_ != "poss")
            )
            row = min(near, default=(0, None))[1]
            is_name = _looks_like_name(head) or (row is not None and table["kind"][row] == s.NAME)
            is_name = is_name and not _is_opening_noun(span, conversation)
            is_inner = any(other.start <= start and end < other.end for other in phrases)
            yield Mention(
                span,
                head,
                excerpt,
                words,
                is_name=bool(is_name),
                is_plural=is_plural(span),
                is_modifier=is_inner and head.dep_ in _MODIFIERS,
                row=row,
                cluster=None if row is None else int(prediction.cluster[row]),
            )


def _looks_like_name(word: Token) -> bool:
    if word.like_num and word.i:  # "Pixel 8"
        word = word.nbor(-1)
    return word.text[1:] != word.lower_[1:] or (word.is_title and not word.is_sent_start)


def _is_opening_noun(span: Span, conversation: Conversation) -> bool:
    """Return whether one word has its capital only because it opens a sentence."""
    word = span[0]
    if len(span) > 1 or not word.is_sent_start or not word.is_title or word.ent_type_:
        return False
    return word.lower_ in conversation.in_lower_case


def _is_class_noun(mention: Mention) -> bool:
    span = mention.span
    is_short = len(span) == 1 or (len(span) == 2 and span[0].lower_ in ("the", "this", "that"))
    return is_short and not mention.is_name and mention.head.lower_ in CLASS_NOUNS


def _is_linked(mention: Mention, candidate: Candidate) -> bool:
    """Return whether the resolver put the mention in a cluster with the candidate."""
    clusters = (other.cluster for other in candidate.mentions)
    return mention.cluster is not None and mention.cluster in clusters


def _described_by(mention: Mention) -> Token | None:
    """Return the word that a phrase describes: "Mercury is a planet", "Mercury (planet)"."""
    head, span = mention.head, mention.span
    around = span.doc[max(span.start - 2, 0) : span.end + 1]
    if not mention.is_name and len(around) > 3 and (around[1].text, around[-1].text) == ("(", ")"):
        return around[0]
    if head.dep_ != "attr" or mention.is_name or mention.excerpt.is_users:
        return None
    subjects = (word for word in head.head.lefts if word.dep_ == "nsubj")
    # In "The easiest way is email" it is the predicate that names the thing.
    return next((word for word in subjects if word.lemma_ not in RELATIONAL_NOUNS), None)


def _noun_named_by(mention: Mention) -> Token | None:
    """Return the noun of "the courier, DPD" or of "an app called Relay", given the name."""
    governor = mention.head.head
    if governor.lower_ in NAMING_PARTICIPLES:
        governor = governor.head
    elif mention.head.dep_ != "appos":
        return None
    is_beside = 0 < mention.span.start - governor.i <= 2  # with a comma or "called" between
    return governor if mention.is_name and governor.tag_ == "NN" and is_beside else None


def _same_as(mention: Mention, candidates: list[Candidate]) -> Candidate | None:
    """Return the latest candidate with these very words, or else the latest that it restates."""
    for candidate in reversed(candidates):
        fullest = max(candidate.mentions, key=lambda m: len(m.stems))
        if mention.stems in (candidate.mentions[0].stems, fullest.stems):
            return candidate
    return next((c for c in reversed(candidates) if _restates(mention, c)), None)


def _abbreviates(short: Mention, long: Mention) -> bool:
    initials = "".join(word.text[0] for word in long.span if word.is_title and not word.is_stop)
    return len(initials) > 1 and len(short.stems) == 1 and short.span[-1].text == initials


def _restates(later: Mention, candidate: Candidate) -> bool:
    """Return whether a mention is a shorter, a longer or an abbreviated name of a candidate."""
    earlier = max(candidate.mentions, key=lambda m: (m.is_name, len(m.stems)))
    is_linked = _is_linked(later, candidate)
    are_names = later.is_name and earlier.is_name
    same_end = later.span[-1].lower_ == earlier.span[-1].lower_
    if later.is_modifier or (later.span.doc is earlier.span.doc and earlier.holds(later)):
        return False
    if are_names and (_abbreviates(later, earlier) or _abbreviates(earlier, later)):
        return True
    if later.stems < earlier.stems:
        is_short_for = same_end and "of" not in earlier.span.text.split()
        is_definite = are_names or later.span[0].lower_ == "the" or later.span[-1].is_title
        return (is_short_for and is_definite) or (is_linked and are_names)
    if earlier.stems < later.stems:
        return is_linked and are_names and not earlier.is_modifier
    is_description = len(later.span) == 2 and later.span[0].lower_ == "the" and not later.is_name
    is_answers_subject = not later.excerpt.is_users and later.head.dep_ == "nsubj"
    return is_linked and earlier.is_name and is_description and is_answers_subject
