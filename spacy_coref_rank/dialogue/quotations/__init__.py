"""Who says each quotation, and to whom.

In go the mention table and the decoder's clusters. Out come ``prediction.quotes``, and
the same clusters with each quotation's *I* and *you* moved to its speaker and its addressee.

``utterances`` groups the quotations, and ``conversation`` proposes candidates for each group.
``evidence`` gathers their features, ``turn_taking`` weighs those, and ``lattice`` decodes.
"""

from .attribution import attribute_quotations
from .encoder_cues import Encoding

__all__ = ["Encoding", "attribute_quotations"]
