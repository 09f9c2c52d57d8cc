import gzip

import pytest

from spacy_coref_rank import CorpusError
from spacy_coref_rank.readers.encoding import EncodingGuess
from spacy_coref_rank.readers.lexicon import read_entries

ENTRIES = {"Copper Finch": "neuter", "Oshala": "female"}
LAYOUTS = {
    "pandas": ",name,gender\n0,{0},neuter\n1,{1},female\n",
    "pandas twice": ",Unnamed: 0,who,gender\n0,0,{0},neuter\n1,1,{1},female\n",
    "a pandas series": ",gender\n{0},neuter\n{1},female\n",
    "ids": "ID\tPhrase\tSex\nq1\t{0}\tNEUTER\nq2\t{1}\tF\n",
    "numbered": "#;Name;Pronouns\n1;{0};it/its\n2;{1};she/her\n",
    "titles": "Names, by gender\nGender,,\n\n,name,gender\n,{0},neuter\n,,\n,{1},female\n",
    "empty columns": ",,name,,gender,\n,,{0},,neuter,\n,,{1},,female,\n",
    "excel": 'sep=;\r\n"name";"gender"\r\n"{0}";"neuter"\r\n"";""\r\n"{1}";"female"\r\n',
    "a note of two lines": 'notes,who,gender\n"a band,\nnot a bird",{0},neuter\n,{1},female\n',
    "another value": "value,name,gender\n3,{0},neuter\n5,{1},female\n",
    "two that agree": "name,gender,pronoun\n{0},neuter,it\n{1},female,she\n",
    "no title for the values": "name,kind\n{0},neuter\n{1},female\n",
    "two files joined": "name,gender\n{0},neuter\nname,gender\n{1},female\n",
    "bare, with empty columns": ",{0},,neuter,\n{1}\tfemale\n",
    "bare, the value first": "neuter,{0}\nfemale,{1}\n",
    "bare, with remarks": "{0},neuter,a band\n{1},female,\n",
    "json": '{{"{0}": "Neuter", "{1}": "female"}}',
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "names").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(tmp_path / "names")

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout):
    content = LAYOUTS[layout].format(*ENTRIES)
    assert read(content) == read(gzip.compress(content.encode("utf-16"))) == ENTRIES


@pytest.mark.parametrize("phrase", ["10,000 Maniacs", "Tinker,Tailor", "Name", "1984"])
def test_a_bare_phrase_may_look_like_something_else(read, phrase):
    assert read(f"{phrase},plural\n") == {phrase: "plural"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("first,last,gender\nAnn,Lee,female\n", "1: .*ambiguous.*'first' or 'last'"),
        ("name,sex,gender\nAnn,male,female\n", "1: .*ambiguous.*'sex' or 'gender'"),
        ("0,Copper Finch,neuter\n", "1: the line is ambiguous"),
        ("a7\tCopper Finch\tneuter\n", "1: the line is ambiguous"),
        ("Copper Finch\nOshala,female\n", "1: expected a phrase.*A title needs"),
        ("id,gender\n7,female\n", "1: no column holds phrases"),
        ("name,age\nAnn,7\n", "1: no column is called 'gender'"),
        ("Title\nname,gender\nAnn,\nBen,male\n", "3: lexicon gives 'Ann' the value ''"),
        ("name,gender\n,male\nAnn,female\n", "2: .*no phrase"),
        ("Ann,female\nAnn,male\n", "2: 'Ann' was given another value"),
        ('{"Ann": "female", "Ann": "male"}', " 'Ann' was given another value"),
    ],
)
def test_what_is_ambiguous_or_wrong_gets_its_line_and_cause(read, content, message):
    with pytest.raises(CorpusError, match=f"names:{message}"):
        read(content)


def test_a_phrase_gets_the_usual_spaces_and_accents(read):
    assert read("Zoe\u0308\xa0 Lee,female") == {"Zoë Lee": "female"}


def test_the_encoding_flag_is_not_offered_since_it_is_for_the_input(read):
    with pytest.warns(EncodingGuess, match=r"Windows-1252\. Save the lexicon as UTF-8 text\.$"):
        assert read("Zoë,female".encode("cp1252")) == {"Zoë": "female"}
    with (
        pytest.warns(EncodingGuess),
        pytest.raises(CorpusError, match=r"cp1252\. Save the lexicon"),
    ):
        read(b"Zo\x81,female")
