"""Time stamps at the start of a line or beside a name: a clock, a day or both, in either order."""

import re
from functools import cache
from typing import NamedTuple

from ..core.spans import Offsets

GAP = r"[ \t\xa0\u202f\u200e\u200f]"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_ORDINAL = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}(?:[-/.]\d{1,4})?\.?|\d{1,4}\. \d{1,2}\. \d{1,4}\.?"
    rf"|(?:{_MONTH} {_ORDINAL}|{_ORDINAL}[ -]{_MONTH})(?:,?[ -]\d{{4}}|-\d\d)?)"
)
_DAY = rf"(?:(?:{_WEEKDAY},? )?{_DATE}|[Tt]oday|[Yy]esterday|{_WEEKDAY})"
_HALF = rf"{GAP}?[AaPp](?:\.{GAP}?)?[Mm]\b\.?"
_ZONE = r"(?:Z| ?(?:UTC|GMT|[A-Z]{1,2}[SD]T|CET)\b)?(?: ?[+-]\d{4}\b|\+\d\d?(?::\d\d)?\b)?"
_DECIMAL = r"\d{1,5}\.\d{1,3}(?:\.\d\d)?"
_CLOCK = (
    rf"(?:\d{{1,3}}:(?:\d{{1,2}}:\d{{1,2}}(?:[:;]\d\d)?|\d\d)(?:[.,]\d{{1,6}})?(?:{_HALF})?{_ZONE}"
    rf"|\d{{1,2}}(?:\.\d\d)?{_HALF}|(?:\d{{1,2}}h ?)?(?:\d{{1,3}}m ?)?\d{{1,3}}(?:\.\d+)?s\b"
    r"|\d{4,8}(?:\.\d+|m)s\b|\d{1,2}h\d\d\b)"
)
_ARROW = r"(?:-{1,2}>|→)"
_UNTIL = rf"{GAP}{{0,3}}(?:{_ARROW}|[-–—,]|to){GAP}{{0,3}}"
_AT = rf"(?:,?{GAP}{{1,2}}(?:(?:at|[-–|]) )?|T)"
_DATED = rf"(?:{_DAY}{_AT}(?:{_CLOCK}|{_DECIMAL})|{_CLOCK}{_AT}{_DAY})"
# Bare seconds could be a section's number, so they take two, with an arrow or in brackets.
_MOMENT = (
    rf"(?:{_DATED}|{_CLOCK}(?:{_UNTIL}{_CLOCK})?"
    rf"|{_DECIMAL} ?{_ARROW} ?{_DECIMAL}|(?<=[\[(]){_DECIMAL}{_UNTIL}{_DECIMAL})"
)
STAMP = rf"[*_]{{0,2}}(?:[\[(<#] ?)?{_MOMENT}(?: ?[\])>#])?[*_]{{0,2}}"
AFTER_STAMP = rf"(?:[:,](?=\s))?{GAP}{{0,8}}(?:[-–—|•·]{GAP}{{1,3}})?"
# Every stamp has one of these in it. The search is far quicker to compile and to run than theirs.
_PART_OF_A_TIME = re.compile(rf"\d(?:[:.h]\d|m?s\b|{_HALF})")

_ALONE = rf"\ufeff? ?{STAMP}"
_LEADING = (
    rf"[\r\n\u2029]{GAP}{{0,12}}((?=[\[(]){STAMP}|{STAMP}(?={GAP}{{0,12}}(?:[\r\n\u2029]|$)))"
)
_NOTICE = (
    rf"(?<![^\r\n\u2029])[\ufeff\u200e]?[\[(]?{_DATED}[\])]?{AFTER_STAMP}(?P<words>[^\r\n\u2029]*)"
)
_EXACT = rf"[\[(]|\d:\d\d?:\d|\ds\b|{_ARROW}|{_DATED}"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern on first use. Those with a stamp take a tenth of a second together."""
    return re.compile(pattern)


class Notice(NamedTuple):
    """A line of a chat that has a day and a time, and no speaker: "Ann added Ben"."""

    start: int
    words_start: int
    end: int


def may_have_stamp(line: str) -> bool:
    """Return whether a line has anything of a time in it. One that does not has no stamp."""
    return bool(_PART_OF_A_TIME.search(line))


def is_stamp(line: str) -> bool:
    """Return whether a line holds a stamp and nothing else."""
    line = " ".join(line.split())
    return may_have_stamp(line) and bool(compiled(_ALONE).fullmatch(line))


def is_exact(stamp: str) -> bool:
    """Return whether a stamp is a program's. A bare "10:30" may be an agenda's, or a verse."""
    return bool(compiled(_EXACT).search(stamp))


def find_times(text: str, start: int, end: int) -> list[Offsets]:
    """Return the time stamps that start a line in a range: alone on it, or in brackets."""
    return [match.span(1) for match in compiled(_LEADING).finditer(text, start, end)]


def find_notices(text: str, start: int, end: int) -> list[Notice]:
    """Return the notices in a range of a chat that has no label."""
    matches = compiled(_NOTICE).finditer(text, start, end)
    return [Notice(match.start(), *match.span("words")) for match in matches]
