"""The tokens that English writes without a space on one side, as treebanks spell them."""

NO_SPACE_BEFORE = frozenset([*".,;:!?)]}%”’", *"... /. /? '' n't 's 're 've 'll 'd 'm".split()])
NO_SPACE_AFTER = frozenset([*"([{$“‘`", "``"])
