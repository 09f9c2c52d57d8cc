"""Utilities for every other package: arrays, hash tables, weights, versions, files and errors.

Nothing here depends on English or on coreference.
"""
