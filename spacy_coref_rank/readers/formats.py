"""The formats that can be read, by name."""

from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command line's help reads this module, and should not wait for spaCy
    from .mapped import MappedText

# Each format's module and function. A parser is imported when its format is first read.
_READERS = {
    "text": ("plain", "read_plain"),
    "markdown": ("markdown", "read_markdown"),
    "html": ("html", "read_html"),
    "rst": ("rst", "read_rst"),
    "vtt": ("subtitles", "read_vtt"),
    "srt": ("subtitles", "read_srt"),
}
FORMATS = tuple(_READERS)
SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), "markdown"),
    ".rst": "rst",
    ".rest": "rst",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".vtt": "vtt",
    ".srt": "srt",
}


def format_by_name(file_name: str | PurePath) -> str:
    """Return the format that a file's ending stands for, which is "text" for an unknown one."""
    return SUFFIXES.get(PurePath(file_name).suffix.lower(), "text")


def check_format(format: str) -> None:
    """Raise a ValueError unless there is a reader for the format."""
    if format not in _READERS:
        raise ValueError(f"format is {format!r}; it is one of {', '.join(map(repr, FORMATS))}.")


def read_source(source: str, format: str) -> "MappedText":
    """Return the prose of a source, with its turns and its map."""
    check_format(format)
    module, function = _READERS[format]
    return getattr(import_module(f".{module}", __package__), function)(source)
