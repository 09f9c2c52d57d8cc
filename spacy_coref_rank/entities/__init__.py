"""Who is in a text: entities with their names, types and groups, made when they are first read.

In goes a ``Prediction``; out comes a ``Cast``, which lists each ``Entity``.
"""

from .cast import Cast, find_entities
from .entity import Entity

__all__ = ["Cast", "Entity", "find_entities"]
