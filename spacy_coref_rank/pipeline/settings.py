"""Settings as users give them, turned into what a spaCy config can hold.

spaCy refuses a ``Path``, takes a key that starts with ``@`` for a registered function, and writes
keys with ``:`` or ``=`` so that it cannot read them back. It does so before it calls a factory, so
the settings of our own factories are converted on their way into ``Language.create_pipe``.
"""

import os
import re
from collections.abc import Collection, Mapping
from functools import wraps
from typing import Any
from urllib.parse import unquote

from spacy.language import Language

_PLAIN_KEY = re.compile(r"\w+( \w+)*")


def _escaped(phrase: Any) -> Any:
    """A config doubles a dollar sign each time that it is saved."""
    return phrase.replace("%", "%25").replace("$", "%24") if isinstance(phrase, str) else phrase


def lexicon_of(setting: Any) -> Any:
    """Return the ``lexicon`` setting as the user gave it."""
    if not isinstance(setting, list):
        return setting
    return {unquote(key) if isinstance(key, str) else key: value for key, value in setting}


def _storable(setting: str, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if setting == "known" and value is not None and not isinstance(value, str):
        from .known_rows import for_config, rows_of_setting

        return [for_config(row) for row in rows_of_setting(value)]
    if setting == "lexicon" and isinstance(value, Mapping):
        plain = all(isinstance(key, str) and _PLAIN_KEY.fullmatch(key) for key in value)
        return dict(value) if plain else [[_escaped(key), v] for key, v in value.items()]
    return value


def accept_settings_of(factories: Collection[str]) -> None:
    """Convert the settings of these factories. All other components are made as before."""
    create_pipe = Language.create_pipe

    @wraps(create_pipe)
    def create(nlp: Language, factory_name: str, *arguments: Any, **options: Any) -> Any:
        if factory_name in factories and isinstance(config := options.get("config"), dict):
            options["config"] = {name: _storable(name, value) for name, value in config.items()}
        component = create_pipe(nlp, factory_name, *arguments, **options)
        # A pipeline that is being loaded has a raw config, and needs no file but its own.
        if factory_name == "coref_ranker" and not options.get("raw_config"):
            component.read_known()  # type: ignore[attr-defined]
        return component

    Language.create_pipe = create  # type: ignore[method-assign, assignment]
