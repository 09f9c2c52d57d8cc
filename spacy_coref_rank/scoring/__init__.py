"""Coreference and bracket metrics."""
