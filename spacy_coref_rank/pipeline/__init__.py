"""The spaCy components, and the functions that run a pipeline over a source.

Docs or text go in. Annotated Docs, readings and explanations come out.
"""
