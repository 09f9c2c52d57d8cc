"""What the network knows of a mention on its own: its words, its clause and its document."""

import numpy as np

from ..core.arrays import Array, binned, mix, offsets_of, run_starts
from ..mentions import schema as s
from ..syntax.labels import DEP, TAG
from .analysis import Analysis

TEMPLATES = """
    kind kind+role word kind+head_dep kind+determiner_word first_word adjective_word head_tag+shape
    before_word after_word kind+before_tag kind+after_tag kind+after_word kind+further_word
    governor_word kind+governor_word+head_dep governor_tag+head_dep verb_word kind+role+verb_word
    kind+verb_tag kind+verb_dep kind+mark_word kind+aux_word kind+complement_word
    kind+complement_dep
    kind+clause_dep+role upper_word entity supersense semclass+animacy+gender number name_gender
    may_be_person suffix length kind+nested post_dep+post_tag post_word kind+place_in_sentence
    sentence_index kind+quoted in_title+final_word kind+head_before kind+head_after
    kind+string_before kind+string_after kind+sentences_since_head kind+place_in_turn
    kind+turn_length kind+first_persons kind+second_persons possessor_kind refers kind+has_voice
    titled+name_length supersense+kind kind+awaited_fit+awaited_seen role+awaited_fit+awaited_kind
    role+awaited_fit+verb_dep first_name_frequency+entity role+verb_dep+upper_dep dummy
""".split()


def _repeats(keys: Array, sentence: Array) -> tuple[Array, Array, Array]:
    """How many equal keys come before and after each, and the sentences since the last one."""
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    group, bounds = np.cumsum(starts) - 1, np.append(np.flatnonzero(starts), len(keys))
    counts = np.empty((3, len(keys)), np.int64)
    rank = np.arange(len(keys)) - bounds[group]
    gap = binned(np.diff(sentence[order], prepend=0))
    counts[:, order] = (
        np.minimum(rank, 4),
        np.minimum(np.diff(bounds)[group] - rank - 1, 4),
        np.where(starts, -1, gap),
    )
    return counts[0], counts[1], counts[2]


class MentionFeatures:
    def __init__(self, analysis: Analysis) -> None:
        self.words, self.mentions, self.word_tables = (
            analysis.words,
            analysis.mentions,
            analysis.word_tables,
        )
        words, mentions, tree = self.words, self.mentions, analysis.words.dependencies
        self._children = {
            name: np.append(tree.first_child(chosen), -1)
            for name, chosen in {
                "adjective": words.dep == DEP["amod"],
                "aux": words.dep == DEP["aux"],
                "mark": (words.dep == DEP["mark"]) | (words.tag == TAG["WRB"]),
                "complement": DEP.among("acomp attr dobj oprd")[words.dep],
                "clause": DEP.among("ccomp xcomp csubj")[words.dep],
                "post": np.arange(len(words)) > tree.parent,
            }.items()
        }
        self._vector = np.append(
            self.word_tables.entries["vector"][self.word_tables.lookup(words)[0]], 0
        )
        document, sentence = mentions["document_start"], mentions["segment"]
        head = np.where(mentions["kind"] < s.THIS, mentions["kind"], mentions["lemma"])
        each, turn = np.arange(len(mentions)), mentions["turn"]
        self._whole = dict(
            zip(
                (
                    "head_before",
                    "head_after",
                    "sentences_since_head",
                    "string_before",
                    "string_after",
                ),
                (
                    *_repeats(mix(head, document), sentence),
                    *_repeats(mix(mentions["bare"], document), sentence),
                ),
                strict=False,
            )
        )
        first_of_turn = np.maximum.accumulate(each * run_starts(turn))
        self._whole.update(
            place_in_sentence=np.minimum(
                each - np.maximum.accumulate(each * run_starts(sentence)), 5
            ),
            place_in_turn=binned(sentence - sentence[first_of_turn]) // 2,
            turn_length=binned(np.bincount(first_of_turn)[first_of_turn]) // 2,
            sentence_index=binned(sentence - sentence[document]),
            possessor_kind=np.append(mentions["kind"], -1)[mentions["possessor"]],
        )
        awaits = mentions["awaits"]
        clash = sum(
            (mentions[field] != mentions[field][awaits])
            & (mentions[field] * mentions[field][awaits] > 0)
            for field in ("gender", "number", "animacy")
        )
        awaiting = (awaits >= 0) & (mentions["kind"] < s.THIS)
        self._whole.update(
            awaited_fit=awaiting
            * (1 + (clash == 0) * (1 + (mentions["semclass"][awaits] == s.PERSON))),
            awaited_kind=awaiting * mentions["kind"][awaits],
            awaited_seen=awaiting * (self._whole["head_before"][awaits] > 0),
            first_name_frequency=self.word_tables.entries["name_frequency"][mentions["given_row"]],
        )
        low = np.maximum(each - 30, document)
        high = np.minimum(each + 30, document.searchsorted(document, side="right"))
        for name, kind in (("first_persons", s.I_), ("second_persons", s.YOU)):
            total = offsets_of(mentions["kind"] == kind)
            self._whole[name] = binned(total[high] - total[low]) // 2

    def atoms(self, rows: slice) -> dict[str, Array]:
        words, m, children = self.words, self.mentions[rows], self._children
        head, verb, last = m["head"], m["verb"], m["end"] - 1
        post = children["post"][head]
        atoms = words.atoms(
            head=head,
            first=m["start"],
            determiner=m["determiner"],
            governor=m["governor"],
            verb=verb,
            upper=m["upper_verb"],
            before=words.beside(m["start"], -1),
            after=words.beside(last, 1),
            further=words.beside(last, 2),
            adjective=children["adjective"][head],
            post=np.where(post <= last, post, -1),
            final=words.segment_offsets[m["segment"] + 1] - 1,
            **{name: children[name][verb] for name in ("mark", "aux", "complement", "clause")},
        )
        atoms.update({name: column[rows] for name, column in self._whole.items()})
        atoms.update(
            {
                name: m[name]
                for name in (
                    "role",
                    "entity",
                    "supersense",
                    "semclass",
                    "animacy",
                    "gender",
                    "number",
                    "may_be_person",
                    "in_title",
                    "refers",
                    "dummy",
                )
            }
        )
        # People's names, and words that the user has typed, say nothing by their spelling.
        anonymous = (m["personal_name"] > 0) & (m["kind"] == s.NAME) | (m["known"] > 0)
        for name in ("head_word", "first_word", "determiner_word"):
            atoms[name] = atoms[name] * ~anonymous
        atoms.update(
            kind=m["kind"] - (m["kind"] == s.SHE),
            word=atoms["head_word"],
            shape=words.shape[head],
            suffix=words.suffix[head] * (m["known"] == 0),
            name_gender=m["female_share"],
            length=binned(last - m["start"]),
            nested=m["outer"] >= 0,
            quoted=m["quote"] > 0,
            has_voice=(m["voice"] != 0) + 2 * (m["speaker"] >= 0) + 4 * (m["addressee"] >= 0),
            titled=m["title"] != 0,
            name_length=np.minimum(m["name_end"] - m["name_start"], 4),
        )
        return atoms

    def vector_rows(self, rows: slice) -> Array:
        """Rows of the lexicon's vectors: the head's and the verb's."""
        m = self.mentions[rows]
        return np.stack([m["vector"], self._vector[m["verb"]]], axis=1)
