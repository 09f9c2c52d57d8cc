"""The columns, comments and MISC field of CoNLL-U, for both its reader and its writer."""

import re

COLUMN_COUNT = 10
ID, FORM, HEAD, MISC = 0, 1, 6, 9
COLUMNS = {"lemmas": 2, "pos": 3, "tags": 4, "morphs": 5, "deps": 7}  # by a Document's names
NEW_DOCUMENT = ("newdoc", "newdoc id")
ENTITY_FIELDS = "global.Entity"
COVERAGE, OTHER_FIELDS = "coref_coverage", "coref_fields"  # comments for what the format lacks
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}


def escape(space: str) -> str:
    """Spell whitespace as ``SpacesAfter`` does."""
    return "".join(_ESCAPES.get(char, f"\\u{ord(char):04X}") for char in space)


def unescape(value: str) -> str:
    """Return the whitespace that a value of ``SpacesAfter`` spells."""
    return re.sub(
        r"\\u[0-9A-Fa-f]{4}|\\[strn]",
        lambda match: _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16)),
        value,
    )


def comment(line: str) -> tuple[str, str]:
    """Return the key and value of a comment, or two empty strings for another line."""
    key, _, value = line[1:].partition("=") if line.startswith("#") else ("", "", "")
    return " ".join(key.split()), value.strip()


def misc_of(line: str) -> dict[str, str]:
    """Return the attributes in a row's last column."""
    return dict(item.partition("=")[::2] for item in line.rpartition("\t")[2].split("|"))


def with_misc(line: str, **attributes: str) -> str:
    """Return the row with these attributes set, in their old place. An empty value removes one."""
    row, _, misc = line.rpartition("\t")
    old = [] if misc == "_" else [(item.partition("=")[0], item) for item in misc.split("|")]
    new = {name: value and f"{name}={value}" for name, value in attributes.items()}
    added = [item for name, item in new.items() if name not in dict(old)]
    items = [*added, *(new.get(name, item) for name, item in old)]
    return f"{row}\t{'|'.join(filter(None, items)) or '_'}"
