"""Who says each quotation.

In go the mention table and the decoder's clusters. Out come ``prediction.quotes``, and
the same clusters with each quotation's *I* and *you* moved to its speaker and its listener.
"""

from .attribution import attribute_quotations

__all__ = ["attribute_quotations"]
