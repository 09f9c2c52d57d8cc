"""Which names stand for one entity: people, things, defined terms and acronyms.

``finding`` gives the names of a batch, and ``spans`` makes each a mention. ``identities`` then
fills in the mention table which entity each one names, as the classifier in ``linking`` judges it.
After the decoder, ``merging`` joins the clusters that share a name.
"""
