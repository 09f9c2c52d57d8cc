"""What the network knows of a mention on its own: its words, its clause and its document.

To add a feature, add a field to ``Description`` in mention.pxi and set it there, name it in
``TEMPLATES`` and retrain. A stored model keeps the templates that it was trained with.
"""

from ...learning.features import Atoms
from .._loops import describe_mentions
from ..analysis import Analysis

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


class MentionFeatures:
    """The description of every mention of a batch."""

    def __init__(self, analysis: Analysis) -> None:
        words, mentions, tables = analysis.words, analysis.mentions, analysis.word_tables
        frequencies = tables.entries["name_frequency"][mentions["given_row"]]
        self._words = words.records
        # Each mention has two rows of the word tables' vectors: its head's and its verb's.
        self._rows, self.vector_rows = describe_mentions(
            mentions, words.records, frequencies, tables.lookup(words).vector
        )

    def atoms(self, rows: slice) -> Atoms:
        """Return what the templates are filled from, for a run of mentions."""
        return Atoms(self._rows[rows], self._words)
