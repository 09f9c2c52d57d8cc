"""The evidence that an anaphor needs the history at all, and is no small talk or empty *it*."""

import re
from math import log, log1p

from spacy.tokens import Span, Token

from ..annotations.prediction import NEW
from ..english.conversation_words import (
    AMBIENT_WORDS,
    CHANGES_OF_SUBJECT,
    COURTESIES,
    FORMULAS,
    RELATIONAL_NOUNS,
    RELATIVE_WORDS,
    SET_PHRASES,
)
from ..english.pronouns import plain, pronoun_of
from ..english.word_tables import SUPERSENSES
from ..english.wordlists import DEMONSTRATIVES, WEATHER_WORDS
from ..mentions import schema as s
from ..mentions.dummies import DUMMIES
from ..output.pronoun_uses import looks_ahead
from .anaphors import DESCRIPTION, ONE, THERE, THESE, TOPIC, Anaphor
from .compatibility import LEAST_LINK
from .conversation import Conversation, stems
from .salience import Features

_REACH = 40  # tokens on either side of an anaphor that are looked at
_VECTOR_LENGTH = 5  # which sets how freely the weights of its axes are fitted
_SUBJECTS = ("nsubj", "nsubjpass")


def anaphoricity(conversation: Conversation, anaphor: Anaphor) -> Features:
    """Return the features of an anaphor. Those with an equals sign name a word or a label."""
    if anaphor.kind == TOPIC:
        return _of_question(conversation, anaphor.span[-2 * _REACH :])
    word, doc = anaphor.head, anaphor.span.doc
    clause = _sentence_around(word)
    features = {"bias": 1, **_of_sentence(clause), **_of_own_antecedents(conversation, anaphor)}
    if anaphor.kind == DESCRIPTION:
        return features | {
            "demonstrative": anaphor.span[0].lower_ in DEMONSTRATIVES,
            "capital": word.is_title,
            "modified": len(anaphor.span) > 2,
            "time": word.ent_type_ in ("DATE", "TIME"),
            "aspect": word.lemma_ in RELATIONAL_NOUNS,
            f"noun={word.lemma_.lower()}": 1,
        }
    governor = word.head.head if word.dep_ == "pobj" else word.head
    before = doc[max(anaphor.span.start - 1, clause.start) : anaphor.span.start]
    after = doc[word.i + 1 : clause.end]
    features |= {
        f"word={plain(word)}": 1,
        f"relation={word.dep_}": 1,
        f"governor={governor.lemma_.lower()}": 1,
        f"before={before.text.lower()}": 1,
        f"after={after[:1].text.lower()}": 1,
        f"tag after={after[0].tag_ if after else ''}": 1,
        "formula": _is_within(FORMULAS, word, clause),
        "set phrase": _is_within(SET_PHRASES, word, clause),
        "courteous governor": governor.lower_ in COURTESIES,
    }
    features |= _of_encoder(conversation, word)
    if word.dep_ in ("dobj", "pobj"):
        is_remark = not features["question"] and not features["wish"]
        is_own = features["about the speaker"] or clause[0].lower_ == "let"
        has_noun = any(other.tag_.startswith("NN") for other in clause)
        features["in the speaker's remark without a noun"] = is_remark and is_own and not has_noun
    elif word.lower_ == "it":
        features |= _of_empty_it(word, after)
    elif word.lower_ == "they":  # "Do they drive on the left in Japan?"
        places = (w for w in after if w.ent_type_ in ("GPE", "LOC") and w.head.lower_ == "in")
        features["they in a new place"] = any(
            not stems(w.text) <= conversation.said for w in places
        )
    if anaphor.row is not None and (dummy := conversation.mentions["dummy"][anaphor.row]):
        features[f"construction={DUMMIES[dummy]}"] = 1
    return features


def _of_encoder(conversation: Conversation, word: Token) -> Features:
    """Return the encoder's view of a word, which tells idioms that no list has."""
    vector, logits = conversation.meaning_in_context([word]), conversation.as_a_mention(word)
    if vector is None or logits is None:
        return {}
    axes = {f"vector={axis}": _VECTOR_LENGTH * value for axis, value in enumerate(vector.tolist())}
    return axes | {"encoder: in a chain": logits[0] / 4, "encoder: a mention": logits[1] / 4}


def _sentence_around(word: Token) -> Span:
    doc, start, end = word.doc, word.i, word.i + 1
    while start > max(word.i - _REACH, 0) and not doc[start].is_sent_start:
        start -= 1
    while end < min(word.i + _REACH, len(doc)) and not doc[end].is_sent_start:
        end += 1
    return doc[start:end]


def _is_within(phrases: re.Pattern[str], word: Token, sentence: Span) -> bool:
    at, text = word.idx - sentence.start_char, sentence.text.lower().replace("’", "'")
    return any(match.start() <= at < match.end() for match in phrases.finditer(text))


def _of_sentence(sentence: Span) -> Features:
    """Tell a request for something from a remark."""
    words = [word for word in sentence if word.is_alpha]
    content = [word for word in words if not word.is_stop and word.lower_ not in COURTESIES]
    first = next((w for w in words if w.tag_ not in ("UH", "CC", "RB")), sentence[0])
    asks = "?" in sentence.text or first.tag_.startswith("W") or first.pos_ == "AUX"
    return {
        "question": asks,
        "command": first.tag_ == "VB" and first.lower_ not in COURTESIES,
        "wish": any(word.lemma_ in ("want", "need", "tell", "wonder") for word in words),
        "no content": not content,
        "remark without content": not content and not asks,
        "content words": log1p(len(content)),
        "courtesies": log1p(sum(word.lower_ in COURTESIES for word in words)),
        "about the speaker": not asks and first.lower_ in ("i", "we"),
        "about the assistant": any(word.lower_ in ("you", "your") for word in words),
    }


def _of_empty_it(it: Token, after: Span) -> Features:
    """Look at the words too, since the parser often misreads a question."""
    tags = [word.tag_ for word in after]
    infinitive = tags.index("TO") if "TO" in tags else None
    # "Is it safe to eat?" leaves a gap for it. "Is it safe to eat rice?" does not.
    has_object = infinitive is not None and any(
        tag.startswith(("NN", "PRP")) for tag in tags[infinitive:]
    )
    near = it.doc[max(it.i - 3, 0) : it.i + 4]
    is_located = any(word.lower_ in ("in", "at", "to", "from") for word in after[:4])
    return {
        "ambient, with a place": is_located and any(w.lower_ in AMBIENT_WORDS for w in near),
        "before a clause": looks_ahead(it),
        "before a full infinitive": has_object,
        "before an infinitive with a gap": infinitive is not None and not has_object,
        "before that or if": any(w.lower_ in ("that", "if", "whether") for w in after[:4]),
        "before another it": any(word.lower_ in ("it", "them") for word in after),
        "weather": any(word.lower_ in WEATHER_WORDS for word in after[:4]),
        "before an adverb of place or time": any(
            w.lower_ in ("outside", "today", "tomorrow") for w in after
        ),
        "before a place or time": any(w.ent_type_ in ("GPE", "DATE", "TIME") for w in after[:6]),
    }


def _of_own_antecedents(conversation: Conversation, anaphor: Anaphor) -> Features:
    """Look for what it could mean within its own message."""
    word, span = anaphor.head, anaphor.span
    before = span.doc[max(span.start - _REACH, 0) : span.start]
    nouns = [w for w in before if _could_be_antecedent(w, anaphor)]
    # A noun of the same clause is seldom meant: "What is the evidence for it?"
    breaks = [w.i for w in before if w.tag_ in ("CC", ".", ",", "WRB") or w.dep_ == "mark"]
    earlier = [noun for noun in nouns if breaks and noun.i < breaks[-1]]
    new = [n for n in earlier if anaphor.kind != DESCRIPTION and _is_new_subject(n, conversation)]
    features = {
        "noun in its clause": len(nouns) > len(earlier),
        "noun in an earlier clause": bool(earlier),
        "new subject in an earlier clause": bool(new),
        "new indefinite in an earlier clause": any(n.left_edge.lower_ in ("a", "an") for n in new),
        "name in an earlier clause": any(noun.tag_.startswith("NNP") for noun in earlier),
        "owned by the subject": word.tag_ == "PRP$"
        and any(_is_agent(noun, word) for noun in nouns),
        "words before": log1p(span.start) / 2,
    }
    if anaphor.row is None:
        return features
    prediction = conversation.prediction
    options = dict(
        zip(
            prediction.antecedents[anaphor.row].tolist(),
            prediction.probabilities[anaphor.row].tolist(),
            strict=True,
        )
    )

    def is_own_noun(row: int) -> bool:
        return row >= conversation.first_own and s.IS_NOMINAL[conversation.mentions["kind"][row]]

    features["resolver: new"] = options.get(NEW, 0.0)
    features["resolver: own"] = sum(p for row, p in options.items() if is_own_noun(row))
    if conversation.links is not None:
        links = conversation.links[anaphor.row]
        own = max([LEAST_LINK, *(score for row, score in links.items() if is_own_noun(row))])
        back = max([LEAST_LINK, *(score for row, score in links.items() if not is_own_noun(row))])
        # The encoder favours the history's topic, even over a subject that the user has just set.
        against = " against a new subject" if new else ""
        features |= {"link: own": max(own + 2, 0) / 4, f"link: back{against}": back / 4}
    return features


def _is_new_subject(noun: Token, conversation: Conversation) -> bool:
    """Return whether a clause is about a thing that the history has not mentioned."""
    is_central = noun.dep_ in (*_SUBJECTS, "attr", "dobj") and noun.lemma_ not in RELATIONAL_NOUNS
    return is_central and not stems(noun.text) <= conversation.said


def _is_agent(noun: Token, possessive: Token) -> bool:
    """Return whether a noun is the subject of a full verb, and the possessive comes after that."""
    verb = noun.head
    return noun.dep_ in _SUBJECTS and verb.lemma_ != "be" and noun.i < verb.i < possessive.i


def _could_be_antecedent(noun: Token, anaphor: Anaphor) -> bool:
    if not noun.tag_.startswith("NN") or noun.dep_ == "compound" or noun.lower_ in COURTESIES:
        return False
    if anaphor.kind == DESCRIPTION:
        return noun.lemma_ == anaphor.head.lemma_ or noun.tag_ == "NNP"
    is_plural = noun.tag_.endswith("S")
    if anaphor.kind in ("they", THESE):
        return is_plural or noun.dep_ == "conj" or noun.ent_type_ == "ORG"
    if anaphor.kind == THERE:
        return noun.tag_ == "NNP" or noun.dep_ == "pobj"
    if anaphor.kind in ("he", "she"):
        return noun.tag_ == "NNP" or (not is_plural and noun.dep_ in (*_SUBJECTS, "dobj"))
    return anaphor.kind == ONE or not is_plural


def _of_question(conversation: Conversation, question: Span) -> Features:
    """Tell a question that leaves its subject out from one that names it."""
    words = [word for word in question if word.is_alpha]
    nouns = [word for word in words if word.tag_.startswith("NN") and word.lower_ not in COURTESIES]
    asked = stems(" ".join(e.piece.text for e in conversation.history if e.is_users))
    new = [noun for noun in nouns if not stems(noun.text) <= conversation.said]
    aspects = [noun for noun in nouns if noun.is_lower and noun.lemma_ in RELATIONAL_NOUNS]
    things = [noun for noun in nouns if noun not in aspects and noun.head not in aspects]
    past = conversation.meaning(
        w for doc in conversation.docs[: len(conversation.history)] for w in doc
    )
    sentences = [_of_sentence(sentence) for sentence in _sentences(question)]
    features = {
        "bias": 1,
        **max(sentences, key=lambda own: (own["question"], own["content words"])),
        "words": log(len(question)),
        "nouns": log1p(len(nouns)),
        "no noun": not nouns,
        "only aspects": bool(aspects) and not things,
        "open aspect": any(not _is_specified(noun) for noun in aspects),
        "specified aspect": any(map(_is_specified, aspects)),
        "new things": log1p(sum(noun in new for noun in things)),
        "new subject": any(noun in new and noun.dep_ in (*_SUBJECTS, "attr") for noun in things),
        "things related to the history": 2 * float(conversation.meaning(things) @ past),
        "change of subject": bool(CHANGES_OF_SUBJECT.search(question.text.lower())),
        "new name": any(noun.tag_.startswith("NNP") for noun in new),
        "known name": any(noun.tag_.startswith("NNP") for noun in nouns if noun not in new),
        "noun of an earlier question": any(stems(noun.text) & asked for noun in nouns),
        "rarest noun": max(map(conversation.rarity, nouns), default=0),
        "rarest new noun": max(map(conversation.rarity, new), default=0),
        "related to the history": 2 * float(conversation.meaning(words) @ past),
        "pronoun": any((p := pronoun_of(word)) and p.person == 3 for word in words),
        "set phrase": any(p.search(question.text.lower()) for p in (FORMULAS, SET_PHRASES)),
        "relative word": any(word.lower_ in RELATIVE_WORDS for word in words),
        "comparison": any(word.tag_ in ("JJS", "JJR", "RBS", "RBR") for word in words),
        "no verb": not any(word.pos_ in ("VERB", "AUX") for word in words),
        "noun with a complement": any(w.dep_ == "pobj" and w.head.lower_ == "of" for w in nouns),
        "compound": any(noun.dep_ == "compound" for noun in nouns),
        f"opening={' '.join(word.lower_ for word in words[:2])}": 1,
    }
    features |= {f"has={word.lemma_.lower()}": 0.5 for word in words}
    table, prediction = conversation.mentions, conversation.prediction
    for row in range(conversation.first_own, len(table))[-_REACH:]:
        if s.IS_DESCRIPTION[table["kind"][row]] and not table["is_event"][row]:
            features[f"noun class={SUPERSENSES[table['supersense'][row]]}"] = 0.5
            mention = prediction.span(row)
            if mention.root.i == mention.end - 1:
                features[f"without a complement={s.KINDS[table['kind'][row]]}"] = 1
    return features


def _is_specified(noun: Token) -> bool:
    """Return whether a phrase says of what it is an aspect."""
    return any(word.dep_ in ("prep", "poss", "acl", "relcl") for word in noun.children)


def _sentences(span: Span) -> list[Span]:
    starts = [word.i for word in span if word.is_sent_start or word.i == span.start]
    return [span.doc[a:b] for a, b in zip(starts, [*starts[1:], span.end], strict=True)]
