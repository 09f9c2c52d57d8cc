"""Chat messages and follow-up questions.

An application's messages go in, and the last question comes out in words that stand alone.
``history`` chooses what is read, and ``conversation`` runs the resolver on it. ``anaphors`` finds
the words that may refer back, and ``candidates`` what they may mean. ``model`` weighs the evidence
of ``salience``, ``compatibility`` and ``anaphoricity``, and ``rewriting`` makes the edits.
"""
