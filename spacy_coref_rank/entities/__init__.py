"""Who is in a text: entities with their names, types and groups, made when they are first read.

In goes a ``Prediction``; out comes a ``Cast``, which lists each ``Entity``.
"""

from .cast import Cast
from .entity import Entity, Mention
from .table import find_entities

__all__ = ["Cast", "Entity", "Mention", "find_entities"]
