"""Resolved text: pronouns replaced by their cluster's main mention, and nothing else changed."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from spacy.tokens import Doc, Span, Token

from ..annotations.views import Cluster
from ..english import agreement
from ..english.main_mention import conjoined_heads, is_nominal, trimmed
from ..english.pronouns import (
    DETERMINER,
    POSSESSIVE,
    REFLEXIVE,
    Pronoun,
    as_pronoun,
    plain,
    pronoun_of,
)
from .edits import Edit

# Past these a pronoun stays: "his son" ... "his son" would grow without end.
MAX_OWNERS, MAX_PHRASE = 20, 1000  # levels; characters
_BINDERS = frozenset(
    "nobody noone none nothing everyone everybody everything anyone anybody anything whoever "
    "someone somebody something each every no any neither either who which what whichever".split()
)
_OPENERS = frozenset("\"'“‘([«—–-*•")
_OWN_DETERMINERS = frozenset("a an another some one".split())


class Resolver:
    """Finds the edits for given clusters, whose mentions may lie in several Docs."""

    def __init__(
        self,
        clusters: Sequence[Cluster],
        score: Callable[[Span], float | None],
        persons: Collection[int] = (3,),
        nominals: bool = False,
        min_score: float = 0.0,
    ) -> None:
        if not set(persons) <= {1, 2, 3}:
            raise ValueError(f"persons is {persons!r}; it lists some of 1, 2 and 3.")
        if not 0 <= min_score <= 1:
            raise ValueError(f"min_score is {min_score}; it is a probability, from 0 to 1.")
        self.score, self.persons, self.nominals, self.min_score = (
            score,
            persons,
            nominals,
            min_score,
        )
        self._mentions: dict[Doc, dict[tuple[int, int], Cluster]] = {}
        for cluster in clusters:
            for mention in cluster:
                self._mentions.setdefault(mention.doc, {})[mention.start, mention.end] = cluster
        self._phrases: dict[int, str | None] = {}
        self._depth = 0
        self._curly: dict[Doc, bool] = {}

    def edits(self, span: Span) -> list[Edit]:
        """In text order. Of nested or overlapping mentions, the first and longest is replaced."""
        found: list[list[Edit]] = []
        places = self._mentions.get(span.doc, {})
        position = span.start
        for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
            if position <= start and end <= span.end:
                edits = self._replace(span.doc[start:end], places[start, end])
                if edits and all(
                    span.start_char <= e.start_char and e.end_char <= span.end_char for e in edits
                ):
                    found.append(edits)
                    position = end
        kept: list[Edit] = []
        for edit in sorted(
            (edit for edits in found for edit in edits), key=lambda e: (e[0], -e[1])
        ):
            if not kept or kept[-1].end_char <= edit.start_char:
                kept.append(edit)
        return kept

    def _replace(self, mention: Span, cluster: Cluster) -> list[Edit]:
        pronoun = as_pronoun(mention)
        if pronoun:
            if pronoun.person not in self.persons or not _can_be_a_noun(mention[0], pronoun):
                return []
        elif not self.nominals or not is_nominal(mention):
            return []
        main = cluster.main
        inside_main = (
            main.doc is mention.doc and mention.start < main.end and main.start < mention.end
        )
        if inside_main or self._score(mention, cluster) < self.min_score:
            return []
        phrase = self._phrase(cluster)
        if phrase is None:
            return []
        if pronoun:
            return self._replace_pronoun(mention[0], pronoun, phrase, cluster)
        core = trimmed(mention)
        if (
            core.text.lower() in (phrase.lower(), main.text.lower())
            or core.root.dep_ in ("compound", "attr", "appos")
            or _is_plural(core) != _is_plural(main)
        ):
            return []
        return [Edit(core.start_char, core.end_char, _cased(phrase, core[0]), cluster)]

    def _score(self, mention: Span, cluster: Cluster) -> float:
        """A first mention is tied to its cluster by the second one's link."""
        if not self.min_score:
            return 1.0
        first = mention.doc is cluster[0].doc and mention.start == cluster[0].start
        score = self.score(cluster[1] if first and len(cluster) > 1 else mention)
        return 1.0 if score is None else score

    def _replace_pronoun(
        self, token: Token, pronoun: Pronoun, phrase: str, cluster: Cluster
    ) -> list[Edit]:
        if _is_possessive(token, pronoun):
            phrase = self._possessive(phrase, cluster, token.doc)
        end, following = token.idx + len(token), token.doc[min(token.i + 1, len(token.doc) - 1)]
        contracted = (
            following != token and not token.whitespace_ and agreement.is_contraction(following)
        )
        verbs = {verb: plain(verb) for verb in agreement.finite_verbs(token)}
        if contracted:
            verbs[following] = agreement.spelled_out(following)
        plural = _is_plural(cluster.main)
        mends = pronoun.base in ("I", "you") or plural != (pronoun.base in ("we", "they"))
        edits = []
        for verb, word in verbs.items():
            if mends and agreement.is_contraction(verb) and verb != following:
                word = agreement.spelled_out(verb)
            mended = agreement.agreeing(word, verb, plural) if mends else word
            if mended is None:
                return []
            if contracted and verb == following:
                phrase, end = f"{phrase} {mended}", verb.idx + len(verb)
            elif mended != word:
                mended = mended.capitalize() if verb.text[0].isupper() else mended
                gap = " " * agreement.is_contraction(verb)
                edits.append(Edit(verb.idx, verb.idx + len(verb), gap + mended, cluster))
        return [Edit(token.idx, end, _cased(phrase, token), cluster), *edits]

    def _possessive(self, phrase: str, cluster: Cluster, doc: Doc) -> str:
        if doc not in self._curly:
            text = doc.text
            self._curly[doc] = (text.count("’") or text.count("“")) > text.count("'")
        apostrophe = "’" if self._curly[doc] else "'"
        bare = phrase.endswith("s") and cluster.main[-1].tag_ in ("NNS", "NNPS")
        return phrase + apostrophe + "s" * (not bare)

    def _phrase(self, cluster: Cluster) -> str | None:
        """What stands for the cluster in mid-sentence; None if its pronouns should stay."""
        if cluster.i not in self._phrases:
            self._phrases[cluster.i] = None  # a phrase cannot be built from itself
            main = cluster.main
            if is_nominal(main) and not _binds(main) and self._depth < MAX_OWNERS:
                self._depth += 1
                phrase = self._wording(main)
                self._depth -= 1
                self._phrases[cluster.i] = phrase if len(phrase or "") <= MAX_PHRASE else None
        return self._phrases[cluster.i]

    def _wording(self, main: Span) -> str | None:
        parts = []
        for token in main:
            text: str | None = token.text
            pronoun = pronoun_of(token)
            if pronoun and pronoun.case != REFLEXIVE:
                text = self._without_pronoun(token, pronoun, main)
            elif _starts_conjunct(token, main):
                text = _definite(token, main)
            if text is None:
                return None
            parts += [text, token.whitespace_]
        phrase = re.sub(r"\s*[\n\r\t]\s*| {2,}", " ", "".join(parts)).strip()
        if phrase.startswith(main[0].text) and _is_capitalised_by_position(main[0]):
            return phrase[0].lower() + phrase[1:]
        return phrase

    def _without_pronoun(self, token: Token, pronoun: Pronoun, main: Span) -> str | None:
        """``his mother`` becomes ``Tom's mother``. With no name for ``his`` there is no phrase."""
        owner = self._mentions[token.doc].get((token.i, token.i + 1))
        if pronoun.person == 3 or pronoun.person in self.persons:
            phrase = self._phrase(owner) if owner else None
            if owner and phrase and _is_possessive(token, pronoun):
                return self._possessive(phrase, owner, token.doc)
            if phrase or pronoun.person == 3:
                return phrase
        return None


def _starts_conjunct(token: Token, main: Span) -> bool:
    return token.i == main.start or token.dep_ == "det" and token.head in conjoined_heads(main)


def _definite(token: Token, main: Span) -> str:
    """``a lamp`` is ``the lamp`` once it is known; so are ``some apples`` and ``two men``."""
    root, following = main.root, plain(token.nbor()) if token.i + 1 < main.end else ""
    if not following or root.tag_.startswith("NNP") and token.dep_ != "det":
        return token.text
    if token.lower_ in _OWN_DETERMINERS and following not in ("of", "lot", "number", "couple"):
        return "the other" if token.lower_ == "another" else "the"
    if (
        token.dep_ == "nummod"
        and token.head == root
        or token.lower_ == "several"
        and following != "of"
    ):
        return f"the {token.lower_}"
    return token.text


def _binds(main: Span) -> bool:
    """Whether it is a quantifier, whose pronouns are variables and name nothing."""
    if main.root.tag_.startswith("NNP") and main[0].lower_ not in ("each", "every", "no", "any"):
        return False
    return (
        main[0].lower_ in _BINDERS
        or main.root.lower_ in _BINDERS
        or main.text.lower() in ("one", "few")
    )


def _is_plural(span: Span) -> bool:
    root = span.root
    if len(conjoined_heads(span)) > 1:
        return not (
            span[-1].ent_iob_ == "I"
            and root.ent_type_ in ("ORG", "GPE", "WORK_OF_ART")
            and all(token.ent_iob_ == "I" for token in span[root.i - span.start + 1 :])
        )
    if root.tag_ == "NNPS" and root.ent_type_ in ("ORG", "GPE", "WORK_OF_ART"):
        return any(
            verb.tag_ == "VBP" or verb.lower_ == "were" for verb in agreement.finite_verbs(root)
        )
    if root.tag_ in ("NNS", "NNPS"):
        return True
    partitive = any(
        child.lower_ == "of" and any(word.tag_ == "NNS" for word in child.rights)
        for child in root.rights
    )
    return root.lower_ != "one" and (
        root.tag_ == "CD"
        and not root.is_digit
        or partitive
        and (not root.tag_.startswith("NN") or root.lower_ in ("lot", "number", "couple"))
    )


def _is_possessive(token: Token, pronoun: Pronoun) -> bool:
    if token.lower_ == "her":
        return (
            token.dep_ == "poss"
            or token.tag_ == "PRP$"
            and token.dep_ not in ("dobj", "pobj", "dative")
        )
    return pronoun.case in (DETERMINER, POSSESSIVE)


def _can_be_a_noun(token: Token, pronoun: Pronoun) -> bool:
    """Not a reflexive, ``let's``, ``his own``, ``they both`` or a tag question."""
    if pronoun.case == REFLEXIVE or plain(token) in ("'s", "y'all") or token.dep_ == "expl":
        return False
    before, after = list(_neighbours(token, -1, 3)), list(_neighbours(token, 1, 1))
    if (
        after
        and after[0].lower_ == "own"
        or any(
            child.dep_ in ("appos", "nummod")
            and child.i == token.i + 1
            and child.lower_ not in ("both", "all", "each")
            for child in token.rights
        )
    ):
        return False
    if token.i and token.nbor(-1).text == "/" or after and after[0].text == "/":
        return False
    auxiliaries = [word for word in before if plain(word) not in ("n't", "not")]
    return not (
        after
        and after[0].text == "?"
        and len(auxiliaries) > 1
        and auxiliaries[1].text == ","
        and auxiliaries[0].tag_.startswith(("VB", "MD"))
    )


def _neighbours(token: Token, step: int, count: int) -> Iterator[Token]:
    i = token.i + step
    while count and 0 <= i < len(token.doc):
        if not token.doc[i].is_space:
            count -= 1
            yield token.doc[i]
        i += step


def _starts_sentence(token: Token) -> bool:
    before = next(_neighbours(token, -1, 1), None)
    return (
        before is None
        or bool(token.is_sent_start)
        or before.text in (".", "!", "?", ":")
        or before.text in _OPENERS
        or token.nbor(-1).is_space
        and "\n" in token.nbor(-1).text
    )


def _is_capitalised_by_position(token: Token) -> bool:
    if not token.text[0].isupper() or not (token.text[1:].islower() or token.text == "A"):
        return False
    if token.lower_ == "the" and token.ent_type_ != "WORK_OF_ART":
        return _starts_sentence(token)
    named = token.tag_.startswith("NNP") or token.ent_type_ in (
        "PERSON",
        "NORP",
        "GPE",
        "ORG",
        "LANGUAGE",
        "WORK_OF_ART",
        "PRODUCT",
        "LOC",
    )
    return not named and _starts_sentence(token)


def _cased(phrase: str, replaced: Token) -> str:
    """The replacement takes the capital of a word that starts a sentence."""
    if replaced.is_upper and len(replaced) > 1 and replaced.tag_.startswith("PRP"):
        return phrase.upper()
    always_capital = replaced.text == "I" or replaced.tag_.startswith("NNP")
    capital = replaced.text[0].isupper() and (not always_capital or _starts_sentence(replaced))
    own_case = any(char.isupper() for char in phrase.split()[0])  # eBay, iPhone
    return phrase[0].upper() + phrase[1:] if capital and not own_case else phrase
