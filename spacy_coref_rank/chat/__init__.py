"""Chat messages and follow-up questions.

An application's messages go in, and the last question comes out in words that stand alone.
"""
