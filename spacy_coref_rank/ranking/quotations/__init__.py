"""Who says each quotation.

In go an analysis and the clusters that the decoder made of it. Out come ``prediction.quotes``, and
the same clusters with each quotation's *I* and *you* moved to its speaker and its listener.
"""

from .attribution import attribute_quotations

__all__ = ["attribute_quotations"]
