"""Attributes that are computed when they are first read."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """``cached_property`` without the lock that it has before Python 3.12.

        All instances share that lock, so threads could only analyse their Docs one after another.
        """

        def __init__(self, func: Callable[[Any], Any]) -> None:
            self.func, self.name, self.__doc__ = func, func.__name__, func.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = self.func(instance)
            setattr(instance, self.name, value)
            return value


__all__ = ["lazy"]
