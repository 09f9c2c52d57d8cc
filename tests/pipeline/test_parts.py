"""A source in pages or segments, through ``read`` and the command line."""

import json
import pickle
from pathlib import Path

import pytest

from spacy_coref_rank import read
from spacy_coref_rank.readers import parts

EVERYONE = {"persons": (1, 2, 3), "min_score": 0}
PAGES = ["The lamp belonged to Hilda", "", "Marsh.\n", "She lives by a lake."]
SEGMENTS = [
    {"id": 0, "start": 0.0, "end": 1.5, "text": " Hilda Marsh called, and"},
    {"id": 1, "start": 1.5, "end": 3.0, "text": " she thanked me."},
    {"id": 2, "start": 3.0, "end": 4.0, "text": " I saw you."},
]
WHISPER = {"text": "".join(s["text"] for s in SEGMENTS), "segments": SEGMENTS, "language": "en"}
WHISPERX = {
    "segments": [
        {**segment, "speaker": speaker, "words": [{"word": "x"}]}
        for segment, speaker in zip(SEGMENTS, ["Ann", "Ann", "Ben"], strict=True)
    ],
    "word_segments": [],
}


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_pages_are_one_document_and_edits_go_back_to_their_page(nlp, format):
    reading = read(nlp, PAGES, format)
    assert [reading.text[start:end] for start, end in reading.parts] == PAGES
    assert reading.resolve_parts() == [*PAGES[:3], "Hilda Marsh lives by a lake."]
    assert reading.locate(reading.resolve().edits[0].start_char) == (3, 0)
    assert reading.locate(reading.parts[0][1] + 1) == (0, len(PAGES[0]))


def test_a_string_is_one_part_and_an_empty_list_none(nlp):
    assert read(nlp, "Hello.").parts == [(0, 6)]
    assert read(nlp, "Hello.").resolve_parts() == ["Hello."]
    assert read(nlp, []).parts == read(nlp, {"segments": []}).resolve_parts() == []


@pytest.mark.parametrize(
    "source",
    [
        ["See the", "boat."],
        {"text": "See the boat.", "segments": [{"text": "See the"}, {"text": " boat."}]},
    ],
)
def test_no_edit_reaches_over_a_parts_end(source):
    text = parts.read_parts(parts.join_parts(source))
    assert text.prose == "See the boat."
    assert text.is_editable(0, 7) and text.is_editable(8, 12) and not text.is_editable(4, 12)


def test_segments_keep_their_speakers_and_fields(nlp):
    reading = pickle.loads(pickle.dumps(read(nlp, WHISPERX)))
    said = [" Hilda Marsh called, and", " Hilda Marsh thanked Ann.", " Ben saw Ann."]
    assert reading.resolve_parts(**EVERYONE) == [
        {**segment, "text": text} for segment, text in zip(WHISPERX["segments"], said, strict=True)
    ]
    assert WHISPERX["segments"][2]["text"] == " I saw you."


def test_a_speaker_may_be_a_number_or_missing():
    given = [{"text": "I came", "speaker": 0}, {"text": "Hi.", "speaker": float("nan")}]
    given += [{"text": "Look", "speaker": 1.0}, {"text": "It sank", "speaker": 1}]
    assert parts.read_parts(parts.join_parts(given)).prose.split("\n\n") == [
        *("Speaker 0: I came", "Hi.", "Speaker 1: Look", "Speaker 1: It sank")
    ]


def test_offsets_index_whispers_own_text(nlp):
    reading = read(nlp, WHISPER)
    assert reading.text == WHISPER["text"]
    assert reading.resolve_parts(min_score=0)[1]["text"] == " Hilda Marsh thanked me."


def test_bad_parts_are_named(nlp, monkeypatch):
    with pytest.raises(ValueError, match="Part 1 must be .* it is None"):
        read(nlp, ["One.", None])
    with pytest.raises(ValueError, match="a list of 'segments'"):
        read(nlp, {"text": "One."})
    with pytest.raises(ValueError, match="not as 'html'"):
        read(nlp, WHISPERX, "html")
    monkeypatch.setattr(parts, "MAX_CHARACTERS", 9)
    with pytest.raises(ValueError, match="longer than the limit"):
        read(nlp, ["One.", "Two."])


@pytest.mark.parametrize(("result", "indent"), [(WHISPER, None), (WHISPERX, 2)])
def test_the_command_line_reads_a_recognisers_json(cli, nlp, result, indent):
    Path("a.json").write_text(json.dumps(result, indent=indent))
    options = "--persons", "1,2,3", "--min-score", "0"
    run = cli("resolve", "a.json", *options)
    record = json.loads(run.out)
    assert run.status == 0 and result.items() <= record.items()
    assert record["resolved_segments"] == read(nlp, result).resolve_parts(**EVERYONE)
    assert "Hilda Marsh thanked" in record["resolved_segments"][1]["text"]
    Path("b.jsonl").write_text(run.out)
    assert cli("resolve", "b.jsonl", *options).out == run.out


def test_the_command_line_names_a_bad_segment_and_keeps_a_records_own(cli):
    records = [{"segments": [{"text": 3}]}, {"text": "Hello.", "segments": [{"text": "Other."}]}]
    Path("a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run = cli("resolve", "a.jsonl")
    assert run.status == 1 and "a.jsonl:1: in 'segments': Part 0" in run.err
    assert json.loads(run.out)["resolved"] == "Hello." and "resolved_segments" not in run.out
