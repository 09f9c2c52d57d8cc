import gzip

import pytest

from spacy_coref_rank import CorpusError
from spacy_coref_rank.readers.encoding import EncodingGuess, read_lines, read_text

TEXTS = [
    "We met.",
    "Zoë left.",
    "“Zoë’s café” — £5…\r\n",
    "=" * 600 + "\n_\t_\té\n",
    "plain\n" * 3000 + "Zoë",
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content)
        return tmp_path / "file"

    return save


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_without_a_warning(saved, encoding):
    emoji_at_the_samples_end = ["a" * length + "😀 b" for length in (254, 255)]
    for text in [*TEXTS, *emoji_at_the_samples_end]:
        assert read_text(saved(text.encode(encoding))) == text
        assert read_text(saved(gzip.compress(text.encode(encoding)))) == text


@pytest.mark.parametrize("text", TEXTS[1:], ids=range(len(TEXTS) - 1))
def test_other_bytes_are_windows_1252_with_a_warning_that_names_the_flag(saved, text):
    with pytest.warns(EncodingGuess, match=r"file:\d+: .*--encoding"):
        assert read_text(saved(text.encode("cp1252"))) == text


def test_a_given_encoding_is_not_guessed_at(saved):
    assert read_text(saved("Zoë".encode("cp850")), "cp850") == "Zoë"
    with pytest.raises(CorpusError, match="file:1: not valid utf-8"):
        read_text(saved("Zoë".encode("cp850")), "utf-8")


@pytest.mark.filterwarnings("ignore::spacy_coref_rank.readers.encoding.EncodingGuess")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("é\n".encode() + "é\n".encode("cp1252"), "file:2: not valid utf-8"),
        ("é\n".encode("cp1252") + "é\n".encode(), "file:2: the file mixes"),
        (b"fine\n\x81\n", "file:2: not valid cp1252"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "file: this is image/png"),
        (gzip.compress(b"text" * 99)[:-9], "file: the gzip file is damaged or cut off"),
    ],
    ids=["utf-8 first", "cp1252 first", "unknown", "image", "gzip"],
)
def test_what_cannot_be_decoded_is_refused(saved, content, message):
    with pytest.raises(CorpusError, match=message):
        read_text(saved(content))


def test_a_bad_line_spoils_no_other(saved):
    errors = []
    lines = read_lines(saved("é\n".encode() + b"\xff\n\0\n" + "ü".encode()), on_error=errors.append)
    assert list(lines) == [(1, "é\n"), (4, "ü")] and len(errors) == 2
