"""Tags, dependency labels and entity types as small integers. 0 is any other label.

Weights depend on these numbers: add labels at the end only.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from spacy.strings import get_string_id

from ..core.arrays import Bools, Ints, string_id


class Labels:
    """A set of labels. A label's *code* is its place in ``names``; ``ids`` has their hashes."""

    def __init__(self, names: str) -> None:
        self.names = names.split()
        self._codes = {name: code for code, name in enumerate(self.names)}
        self.spacy_ids = np.array([get_string_id(name) for name in self.names], np.uint64)
        self.ids = np.array([string_id(name) for name in self.names], np.int64)

    def __getitem__(self, name: str) -> int:
        return self._codes[name]

    def codes(self, names: str) -> list[int]:
        """Return the codes of labels that are separated by spaces."""
        return [self[name] for name in names.split()]

    def among(self, names: str) -> Bools:
        """Return a table from each code to whether its label is one of these."""
        table = np.zeros(len(self.names), bool)
        table[self.codes(names)] = True
        return table


def code_table(names: Sequence[str], values: Mapping[int, str]) -> Ints:
    """Return a table from each name's index to the value that lists the name, or else 0."""
    table = np.zeros(len(names), np.int64)
    for value, listed in values.items():
        table[[names.index(name) for name in listed.split()]] = value
    return table


TAG = Labels(
    "XX $ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS "
    "PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``"
)
DEP = Labels(
    "dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
    "csubj csubjpass dative det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod "
    "oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp cop"
)
ENTITY = Labels(
    "O PERSON NORP FAC ORG GPE LOC PRODUCT EVENT WORK_OF_ART LAW LANGUAGE DATE TIME PERCENT MONEY "
    "QUANTITY ORDINAL CARDINAL"
)

NOUN = TAG.among("NN NNS NNP NNPS")
PROPER = TAG.among("NNP NNPS")
PLURAL = TAG.among("NNS NNPS")
VERB = TAG.among("VB VBD VBG VBN VBP VBZ MD")
PUNCTUATION = TAG.among(", : . `` ''")  # the tags that EVALB ignores
SUBJECT = DEP.among("nsubj nsubjpass")
