"""Files of known entries, as spreadsheets and scripts save them."""

import pytest

from spacy_coref_rank import CorpusError
from spacy_coref_rank.core.known import Entry
from spacy_coref_rank.pipeline.known_rows import entries_of
from spacy_coref_rank.pipeline.known_setting import known_rows

MINA = Entry("Zoë Thorne", ("Billie", "Mina"), "person", "she")
JSON = '{"name": "Zoë Thorne", "aliases": ["Billie", "Mina"], "type": "person", "pronoun": "she"}'
OURS = "name,type,pronoun,aliases,named,found_as\n"


@pytest.fixture
def entries(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "cast").write_bytes(text.encode(encoding))
        return entries_of(known_rows(tmp_path / "cast"))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "name,aliases,type,pronoun\nZoë Thorne,Billie; Mina,person,she\n",
        'sep=;\r\nName;Aliases;Type;Sex;Notes\r\n;;;;\r\nZoë Thorne;"Billie;Mina";PERSON;f;x\r\n',
        "My cast\n\nname\talias 1\talias 2\ttype\tgender\n Zoë  Thorne \tBillie\tMina\tPER\tF\n",
        ",name,aliases,type,pronoun\n0,Zoë Thorne,\"['Billie', 'Mina']\",person,she\n",
        "name,alias,type,pronoun\nZoë Thorne,Billie,person,\nZoë Thorne,Mina,,she\n",
        f"{JSON}\n\n",
        f"[\n  {JSON}\n]",
    ],
)
def test_every_layout_gives_the_same_entry(entries, text, encoding):
    assert entries(text, encoding) == [MINA]


def test_the_guard_against_formulas_is_undone(entries):
    (entry,) = entries("name,aliases\n'+44 7700,'@mina; 'Tis\n")
    assert entry.phrases == ("+44 7700", "@mina", "'Tis")


def test_a_renamed_row_keeps_its_old_name_and_joins_a_row_of_the_new_one(entries):
    table = "Zoë Thorne,place,it,Mina,yes,Billie\nZoë Thorne,person,she,,yes,Zoë Thorne\n"
    assert entries(OURS + table) == [MINA]


def test_a_retyped_row_loses_the_pronoun_of_its_old_type(entries):
    table = "Rex,person,it,,yes,Rex\nPreston,place,he,,yes,Preston\nHope,object,she,,yes,Hope\n"
    assert [entry.pronoun for entry in entries(OURS + table)] == [None, None, "she"]


def test_unchanged_descriptions_and_namesakes_link_nothing(entries):
    table = "her father,person,he,,no,her father\n" + "Smith,person,,,yes,Smith\n" * 2
    assert [entry.links for entry in entries(OURS + table + "they,other,,,no,they")] == [False] * 2
    assert entries(OURS + "Ahab,person,he,,no,the captain")[0].phrases == ("Ahab", "the captain")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,type\nAnn,person\n\nBo,persno\n", "cast:4: 'persno' is no type"),
        ("name,type\n,person\n", "cast:2: the entry has no 'name'"),
        ("name;aliases\nAnn;Annie; Nan\n", "cast:2: the header has 2 cells and this row 3"),
        ("Ann\nBo\n", "no header has the column 'name'"),
        ("name,pronun\nAnn,she\n", "did you mean 'pronoun'"),
        ('{"name": "Ann"}\n{"name": "Bo", "pronoun": 3}\n', "cast:2: 3 is no pronoun"),
        ('[\n{"name": "Ann"},\n{"name": Bo}\n]', "cast:3: not valid JSON"),
    ],
)
def test_a_fault_is_reported_with_its_line(entries, text, message):
    with pytest.raises(CorpusError, match=message):
        entries(text)


def test_a_json_file_with_a_comment_is_not_taken_for_a_table(tmp_path):
    (tmp_path / "cast.json").write_text('// the cast\n[{"name": "Ann"}]')
    with pytest.raises(CorpusError, match="cast.json:1: not valid JSON"):
        known_rows(tmp_path / "cast.json")


@pytest.mark.parametrize(
    ("aliases", "message", "kept"),
    [('"Nan, Annie"', "cast:2: .* one alias", ("Nan, Annie",)), ("I; Nan", "pronoun", ("Nan",))],
)
def test_a_doubtful_alias_gets_a_warning(entries, aliases, message, kept):
    with pytest.warns(UserWarning, match=message):
        assert entries(f"name,aliases\nAnn,{aliases}\n")[0].aliases == kept
