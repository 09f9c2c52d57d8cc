"""The one reader of CSV and TSV."""

import csv
import io

import pytest

from spacy_coref_rank import CorpusError
from spacy_coref_rank.readers.tables import read_table


def column(table, name="text"):
    lines = enumerate(io.StringIO(table, newline=""), 1)
    return [row[name] for _, row in read_table(lines, "table", name)]


@pytest.mark.parametrize(
    "table",
    [
        "id,type,body\n1,text,Hi\n",
        "id,type,body\n\na,image,Hi\nb,text,Ho\n",
        "Export\n,type,body\n0,text,Hi, you\n",
        "id, type, body\n1,text,Hi\n",
        "id;body\na;Send a call, text, or mail\n",
        'id,body\na,"One\ntext\nthree"\n',
    ],
)
def test_a_row_of_data_is_no_header(table):
    with pytest.raises(CorpusError, match="no header has the column 'text'"):
        column(table)


@pytest.mark.parametrize(
    "above", ["Reviews\n", "Reviews, March\n", "Reviews,\n,\n", "Exported,2024-03-01\n", "sep=,\n"]
)
def test_remarks_may_stand_above_the_header(above):
    assert column(above + "id,text\n1,text\n2,Hi\n") == ["text", "Hi"]


@pytest.mark.parametrize("layout", ["id\ttext", "text\tid", "id\ttext\tnote"])
def test_a_tsv_that_quotes_nothing(layout):
    texts = ['"Open', "Plain", 'Shut"', '"Hi," I said.', 'A 5" nail', '"Again', 'shut"']
    rows = [layout, *(layout.replace("text", text) for text in texts)]
    assert column("\n".join(rows)) == texts


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("header", [["id", "text"], ["text", "id"], ["a\nb", "text", "note"]])
def test_what_a_csv_writer_quotes(delimiter, header):
    texts = ["One\ntwo", '"Hi," I said.', "a\tb;c|d", "def f():\n\treturn"]
    table = io.StringIO()
    rows = ([text if title == "text" else "7" for title in header] for text in texts)
    csv.writer(table, delimiter=delimiter).writerows([header, *rows])
    assert column(table.getvalue()) == texts


def test_no_cell_is_lost_under_a_repeated_title():
    lines = enumerate(["text,a,a,a 3\n", "1,2,3,4\n"], 1)
    ((_, row),) = read_table(lines, "table", "text")
    assert list(row.values()) == ["1", "2", "3", "4"] and row["a 3"] == "4"
