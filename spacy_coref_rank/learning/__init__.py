"""Sparse features and the thinc layers over them."""
