"""Facts about English: closed word classes, pronouns, agreement and a cluster's main mention.

Tokens and spans go in, and words or judgements come out. Nothing here is learned.
"""
