"""The ``coref-rank`` command."""
