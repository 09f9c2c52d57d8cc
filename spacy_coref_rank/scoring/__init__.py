"""Coreference and bracket metrics.

Gold and predicted annotations go in, as clusters, corpus documents or spaCy Examples. Counts that
add up over documents come out, and from them precision, recall and F.
"""
