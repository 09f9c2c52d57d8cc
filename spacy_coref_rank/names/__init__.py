"""Which names stand for one entity: people, things, defined terms and acronyms.

The mention table goes in, and comes out with each name's identity. After the decoder, ``merging``
joins the clusters that share a name.
"""
