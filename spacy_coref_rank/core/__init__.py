"""What every other package stands on: arrays, hash tables, weights, versions, files and errors.

It knows nothing of English or of coreference.
"""
