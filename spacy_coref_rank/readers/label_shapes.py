"""The ways in which the start of one line could be a speaker's label.

A label is a name, perhaps with a role or a firm, perhaps with a time stamp on either side, and
then a mark that parts it from what is said. Its shape is that mark, and whether it has a stamp.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..core.spans import Offsets
from .stamps import AFTER_STAMP, GAP, STAMP, compiled, may_have_stamp

MAX_NAME_WORDS = 5
MAX_LINE_WORDS = 16  # of a label that has a line to itself
MAX_LABEL = 160  # characters; only this much of a line is looked at

# What starts a line of a form, a manual, a log or the minutes, and the sounds that captions note.
FIELD_WORDS = frozenset(
    "note notes warning caution tip tips example examples subject from to cc bcc date time re "
    "title abstract summary source sources figure table step chapter section keywords address "
    "phone email location price name history plan assessment diagnosis medications allergies "
    "results result methods method background conclusion conclusions objective impression update "
    "ingredients attendees participants present agenda topic duration sent action items "
    "args arguments parameters returns raises yields usage syntax options default type types "
    "input output description version status license copyright see important hint todo error "
    "errors info debug warn fix fixes fixed added changed removed deprecated features bug "
    "requirements installation overview introduction definition solution problem reason "
    "filename listing pros cons goal url link id file path value http https part day week "
    "steps points takeaways decision decisions deadline reminder minutes transcript speakers "
    "nb n.b. ps p.s. fyi edit disclaimer correction exercise lemma theorem proof remark "
    "laughter laughs laughing applause music inaudible crosstalk silence pause sighs cheering "
    "chorus verse".split()
)
_ALSO_SURNAMES = frozenset({"day", "link", "price"})
_PARTICLES = frozenset("al bin da de del della den der di dos du el ibn la le ten van von".split())
_LIST_MARKER = re.compile(r"[a-z]|[ivx]+", re.IGNORECASE)


class Mark(Enum):
    """What parts a label from the speech."""

    COLON = auto()  # "Mira: …"
    LINE_END = auto()
    BRACKETS = auto()  # "<mira> …", "(speaker 0) …"
    STAMP = auto()  # "Mira 0:05 …"
    SIGN = auto()  # "Mira - …", "Mira> …", or a tab
    FULL_STOP = auto()  # "Mr. Varley. …", "MIRA. …"


class Head(NamedTuple):
    """One reading of a line's start as a label. Its offsets count from there."""

    mark: Mark
    stamp: str
    name: Offsets
    firm_end: int  # of what follows the name after a bar, slash, dash or comma; else the name's
    end: int


_ACCENT_OR_EMOJI = r"\u0300-\u036f\u200d\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_PHONE = r"\+\d[\d ()\xa0‑-]{5,20}\d"
_REST = rf"[\w.'’@{_ACCENT_OR_EMOJI}-]{{0,40}}(?<![_-])(?![^\W_])"
_LATER = rf"(?:,?{GAP}#?[\w{_ACCENT_OR_EMOJI}]{_REST}){{0,{MAX_NAME_WORDS - 1}}}?"
_NAME = rf"(?P<name>{_PHONE}|[^\W\d_]{_REST}{_LATER}(?:#\d{{4}})?)"
_BOLD = r"(?:\*{1,2}|__)?"
_ROLE = r"(?: ?[(\[<](?![\d:]{3})[^()\[\]<>\n]{1,60}[)\]>]){0,2}?"  # (she/her), [Guest]
_FIRM = (
    r"(?P<firm>(?: ?[|/] ?| (?:--?|[–—·•@]) |, (?![JS]r\b))[^\W\d_][\w &.,'’/|-]{0,70}?(?<! ))??"
)
_WHO = rf"{_BOLD}(?:[@~]{GAP}?)?\u202a?{_NAME}\u202c?{_BOLD}{_ROLE}{_FIRM}{_ROLE}{_BOLD}"
_ENCLOSED = rf"{_BOLD}[\[(<][@+]??{_NAME}{_ROLE}:?[\])>]{_BOLD}"
_TO_WHOM = r"(?(before)(?: {1,2}[Tt]o [^:]{1,70})?)"
_AFTER = rf"(?:,| at)?{GAP}{{0,8}}(?:[-–—|•·]{GAP}{{1,3}})?(?<![\w:])(?P<after>{STAMP})"
_STAMP_NEXT = rf"(?:{GAP}{{1,8}}(?=[*_]{{0,2}}[\[(])(?P<next>{STAMP})(?=\s|$))?"
_START = (
    r"[\ufeff \t\xa0\u200e\u200f]{0,12}(?:(?:>>|[-–*•>]|#{1,6}(?= )) ?)??"
    rf"(?:(?P<before>{STAMP})(?![\d:]\d){AFTER_STAMP}(?:From {{1,2}})?)?"
)
_COLON = rf"{GAP}?[:：]{_BOLD}(?=\s|$|[A-Z][a-z ]|I')"
_PATTERNS = [
    (mark, _START + pattern)
    for mark, pattern in (
        (Mark.COLON, rf"{_WHO}{_TO_WHOM}(?:{_AFTER})?{_COLON}{_STAMP_NEXT}"),
        (Mark.BRACKETS, rf"{_ENCLOSED}(?:{_AFTER})?(?P<colon>{_COLON})?(?=\s|$)"),
        (Mark.LINE_END, rf"{_WHO}(?:{_AFTER})?(?=\s*$)"),
        (Mark.STAMP, rf"{_WHO}{_AFTER}(?: [-–—|])?(?=\s+\S)"),
        (Mark.SIGN, rf"{_BOLD}{_NAME}{_ROLE}{_BOLD}(?: (?:--?|[–—|])| ?>{{1,2}}|(?=\t))(?=\s+\S)"),
        (Mark.FULL_STOP, r"(?P<name>(?:(?:M[rs]s?|Dr|M[RS]S?|DR)\. )?(?:[A-Z][\w'’-]+ ?){1,3})\. "),
    )
]
# The stamps are most of each pattern, so a line that has none is spared them.
_UNTIMED_PATTERNS = [(mark, pattern.replace(STAMP, "(?!)")) for mark, pattern in _PATTERNS]
_RUNNING_TEXT = re.compile(
    rf"\s*(?:[^\W\d_][\w'’-]*[,.]? (?!(?:{'|'.join(sorted(_PARTICLES))}) )[a-z]+[,.]? [^\W\d]|$)"
)
_SPACES = re.compile(r"[ \xa0\u202f]+")
_SIGN_OR_SPACES = re.compile(rf"{_SPACES.pattern}|.|\Z", re.DOTALL)
_HAS_SIGN = re.compile(r"[>\t–—|]| -")
_STYLED = re.compile(r"(?:M[rs]s?|Dr)\. |.*\b[A-Z]{3,}$")


def heads(line: str) -> Iterator[Head]:
    """Yield the readings of a line's start as a label, the likeliest first."""
    head = _SPACES.sub(" ", line[:MAX_LABEL])
    if ":" not in head and _RUNNING_TEXT.match(head):
        return
    for mark, pattern in _PATTERNS if may_have_stamp(head) else _UNTIMED_PATTERNS:
        if mark is Mark.LINE_END and len(line.rstrip()) > MAX_LABEL:
            continue
        if not _may_have(mark, head) or not (match := compiled(pattern).match(head)):
            continue
        found = match.groupdict()
        stamp = found["before"] or found.get("after") or found.get("next") or ""
        mark = Mark.COLON if found.get("colon") else mark
        firm_end = match.end("firm" if found.get("firm") else "name")
        start, end = match.span("name")
        if found.get("firm") and _is_surname_first(match["name"], match["firm"]):
            end = firm_end
        if _is_name(head[start:end], mark, bool(stamp)):
            at = [sign.start() for sign in _SIGN_OR_SPACES.finditer(line[:MAX_LABEL])]
            yield Head(mark, stamp, (at[start], at[end]), at[firm_end], at[match.end()])


def _may_have(mark: Mark, head: str) -> bool:
    """Return whether a line could have this mark. The test is far quicker than the patterns."""
    if mark is Mark.COLON:
        return ":" in head or "：" in head
    if mark is Mark.BRACKETS:
        return "]" in head or ")" in head or ">" in head
    if mark is Mark.LINE_END:
        return 0 < len(head.split()) <= MAX_LINE_WORDS
    if mark is Mark.STAMP:
        return may_have_stamp(head)
    return bool(_HAS_SIGN.search(head)) if mark is Mark.SIGN else ". " in head


def _is_surname_first(name: str, firm: str) -> bool:
    return firm.startswith(",") and " " not in name and len(firm.split()) <= 3


def _is_name(name: str, mark: Mark, has_stamp: bool) -> bool:
    words = name.split()
    first, last = words[0].lower(), words[-1].lower()
    if len(words) == 1 and first in FIELD_WORDS:
        return False
    if has_stamp and mark in (Mark.COLON, Mark.BRACKETS):  # a contact may have any name
        return True
    if name.startswith("+"):
        return True
    if first in FIELD_WORDS or last in FIELD_WORDS and last not in _ALSO_SURNAMES:
        return False
    if mark is not Mark.COLON and (name.endswith(".") or _LIST_MARKER.fullmatch(name)):
        return False
    if mark is Mark.FULL_STOP:
        return bool(_STYLED.match(name))
    is_numbered = len(words) <= 2 and last[-1].isdigit()
    if is_numbered or len(words) == 1 and (has_stamp or mark is not Mark.LINE_END):  # a user name
        return True
    return words[0][0].isupper() and all(
        not word.islower() or word in _PARTICLES for word in words[1:]
    )
