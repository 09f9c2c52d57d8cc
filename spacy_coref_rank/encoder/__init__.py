"""The transformer, run without torch.

``Words`` go in. Out come the tuned heads' scores for spans and for pairs of mentions (``heads``),
or a frozen encoder's vectors and attention for the rankers that read those (``frozen``).
"""
