"""What the scorers know of a mention and of its options.

The mention table and the clusters so far go in, and feature numbers come out.
"""
