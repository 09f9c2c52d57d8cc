"""Facts about English: word lists and tables, pronouns, titles, and a cluster's main mention.

Words, tokens and spans go in, and facts or judgements come out.
"""
