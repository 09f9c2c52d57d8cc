"""The subset-tree kernel and the SVMs over it."""
