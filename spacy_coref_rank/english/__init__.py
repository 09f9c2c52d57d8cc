"""Facts about English: every word list and table, the entity types, and the reader of names.

Words, tokens and spans go in, and facts or judgements come out. ``name_reader`` finds the names in
a batch, ``name_parts`` takes one apart, and ``names`` chooses the one that stands for an entity.
"""
