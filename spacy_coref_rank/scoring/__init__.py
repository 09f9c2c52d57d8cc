"""Coreference and bracket metrics.

Gold and predicted annotations are given as clusters, corpus documents or spaCy Examples. They yield
counts that add up over documents, from which precision, recall and F follow.
"""
