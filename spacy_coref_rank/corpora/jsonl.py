"""JSON Lines: a record a line, with text and character spans. See docs/formats.md."""

import json
from typing import Any

from ..core.errors import CorpusError
from ..core.spans import Offsets, Turn
from ..core.versions import require_readable
from ..readers.encoding import without_gz
from .document import BrokenMentions, Document, cuts_word

FORMAT = 1
_OWN_FIELDS = {"id", "text", "clusters", "coverage", "coref_format"}
PREFIX = "coref_"  # sets a field that ``resolve`` adds apart from a record's own of that name


def parse_record(line: str, source: str, number: int) -> dict[str, Any]:
    """Parse the JSON object on line ``number``, and check its version."""
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg} at column {error.colno}"
        raise CorpusError.at(source, number, cause) from None
    except (ValueError, RecursionError) as error:
        raise CorpusError.at(source, number, f"not valid JSON: {error}") from None
    if not isinstance(record, dict):
        raise CorpusError.at(source, number, "expected a JSON object, one to a line")
    if (version := _whole(record.get("coref_format"))) is not None:
        place = f"{source}:{number}: coref_format is {version!r}, so the record"
        require_readable(version, FORMAT, place, CorpusError)
    return record


def added_name(name: str, record: dict[str, Any]) -> str:
    """Return the name under which ``resolve`` added a field to a record, if it did."""
    while PREFIX + name in record:
        name = PREFIX + name
    return name


def with_predicted_clusters(record: dict[str, Any]) -> dict[str, Any]:
    """Return the record with the clusters that ``resolve`` added in place of its own."""
    return {**record, "clusters": record.get(added_name("clusters", record))}


def has_turns(record: dict[str, Any]) -> bool:
    """Tell whether ``turns`` holds turns, and not a count or something else of the user's."""
    turns = record.get("turns")
    return isinstance(turns, list) and any(isinstance(t, dict) and "text" in t for t in turns)


def _has_speakers(record: dict[str, Any]) -> bool:
    """Return whether ``speakers`` holds ranges, and not names or a count."""
    speakers = record.get("speakers")
    return isinstance(speakers, list) and any(
        isinstance(turn, list) and len(turn) > 1 and all(type(v) is int for v in _whole(turn[:2]))
        for turn in speakers
    )


def text_document(
    record: dict[str, Any], source: str, number: int, field: str = "text"
) -> Document:
    """Read a record's text and speakers."""
    try:
        by_turns = (
            has_turns(record) or record.get(field) is None and record.get("turns") is not None
        )
        text, speakers = (_turns if by_turns else _text)(record, field)
    except ValueError as error:
        raise CorpusError.at(source, number, str(error)) from None
    name = record.get("id")
    return Document(
        f"{without_gz(source).stem}-{number}" if name is None else str(name),
        text,
        speakers=speakers,
    )


def _whole(value: Any) -> Any:
    """Convert whole floats to integers, because data frames write the offset 3 as 3.0."""
    if isinstance(value, list):
        return [int(v) if _is_whole(v) else v for v in value]
    return int(value) if _is_whole(value) else value


def _is_whole(value: Any) -> bool:
    return isinstance(value, float) and value.is_integer()


def _is_range(value: Any, text: str) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(v) is int for v in value)
        and 0 <= value[0] <= value[1] <= len(text)
    )


def _text(record: dict[str, Any], field: str) -> tuple[str, list[Turn]]:
    text = record.get(field)
    speakers = list(map(_whole, record["speakers"])) if _has_speakers(record) else []
    if not isinstance(text, str):
        raise ValueError(
            f"{field!r} is {json.dumps(text)[:40]}, not a string"
            if field in record
            else f"the record needs {field!r} or 'turns'; its fields are {sorted(record)}"
        )
    if not all(
        isinstance(turn, list)
        and len(turn) == 3
        and _is_range(turn[:2], text)
        and isinstance(turn[2], str)
        for turn in speakers
    ):
        raise ValueError("'speakers' must be a list of [start, end, name] inside the text")
    return text, [Turn(*turn) for turn in speakers]


def _turns(record: dict[str, Any], field: str) -> tuple[str, list[Turn]]:
    turns = record["turns"]
    if not isinstance(turns, list) or not all(
        isinstance(turn, dict) and isinstance(turn.get("text"), str) for turn in turns
    ):
        raise ValueError("'turns' must be a list of objects with 'speaker' and 'text'")
    text = record.get(field)
    if text is None:  # a data frame writes null for a field that a record lacks
        text = "\n\n".join(turn["text"] for turn in turns)
    speakers, end = [], 0
    for i, turn in enumerate(turns, 1):
        start = text.find(turn["text"], end) if isinstance(text, str) else -1
        if start < 0:
            raise ValueError(f"turn {i} is not found in {field!r}; give only one of the two")
        end = start + len(turn["text"])
        if turn.get("speaker") is not None:
            speakers.append(Turn(start, end, str(turn["speaker"])))
    return text, speakers


def _clusters(
    value: Any, text: str, source: str, number: int, broken: BrokenMentions
) -> list[list[Offsets]]:
    if not isinstance(value, list) or not all(isinstance(cluster, list) for cluster in value):
        raise CorpusError.at(
            source,
            number,
            "'clusters' must be a list of lists of [start, end]; "
            "write [] for a text without coreference",
        )
    owner: dict[Offsets, int] = {}
    for i, cluster in enumerate(value):
        for mention in map(_whole, cluster):
            if not _is_range(mention, text) or not text[slice(*mention)].strip():
                broken.report(
                    source,
                    number,
                    f"the mention {mention} is no [start, end] around "
                    f"words in a text of {len(text)} characters",
                )
                continue
            span = text[slice(*mention)]
            start = mention[0] + len(span) - len(span.lstrip())
            if owner.setdefault((start, start + len(span.strip())), i) != i:
                broken.report(source, number, f"the mention {mention} is in two clusters")
    if any(cuts_word(text, edge) for mention in owner for edge in mention):
        broken.note(source, number, "a mention cuts a word in two; offsets must count code points")
    clusters: dict[int, list[Offsets]] = {}
    for offsets in sorted(owner):
        clusters.setdefault(owner[offsets], []).append(offsets)
    return list(clusters.values())


def corpus_document(
    record: dict[str, Any], source: str, number: int, broken: BrokenMentions
) -> Document:
    """Read a record with its clusters."""
    document = text_document(record, source, number)
    try:
        document.text.encode()
    except UnicodeEncodeError as error:
        cause = f"the text has half a surrogate pair at {error.start}"
        raise CorpusError.at(source, number, cause) from None
    document.clusters = _clusters(record.get("clusters"), document.text, source, number, broken)
    document.coverage = record.get("coverage") or "full"
    if document.coverage not in ("full", "partial"):
        raise CorpusError.at(source, number, "'coverage' must be 'full' or 'partial'")
    absent = {name for name in ("turns", "speakers") if record.get(name) is None}
    taken = _OWN_FIELDS | absent | ({"speakers"} if _has_speakers(record) else set())
    document.extra = {key: value for key, value in record.items() if key not in taken}
    return document


def dump(record: dict[str, Any]) -> str:
    """Return the record as one line that any reader takes for one."""
    line = json.dumps(record, ensure_ascii=False)
    # Escape what some readers take for a line end, and what UTF-8 cannot hold.
    for char in "\x85\u2028\u2029":
        line = line.replace(char, f"\\u{ord(char):04x}")
    return line.encode(errors="backslashreplace").decode() + "\n"


def write(document: Document) -> str:
    """Return the document's line."""
    record: dict[str, Any] = {
        "id": document.id,
        "text": document.text,
        "clusters": document.clusters,
    }
    if document.speakers:
        record["speakers"] = document.speakers
    if document.coverage != "full":
        record["coverage"] = document.coverage
    return dump({**record, **document.extra})
