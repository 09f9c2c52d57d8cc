"""Files and markup as people have them.

Bytes or a source string go in. A ``MappedText`` comes out: prose, with its map back to the source.
"""
