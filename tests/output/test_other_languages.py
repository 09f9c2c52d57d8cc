"""Text in another language stays unchanged, with one note; English is resolved without any."""

import warnings

import pytest
from helpers import need_package, unmark, with_clusters

from spacy_coref_rank import read, resolve, rewrite
from spacy_coref_rank.output.languages import NotEnglishWarning

pytestmark = pytest.mark.filterwarnings(
    "error::spacy_coref_rank.output.languages.NotEnglishWarning"
)

FOREIGN = [
    "[1 Juan] llegó tarde. Yo [1 he] comido ya.",
    "Hola [1 Pedro], [1 he] llegado.",
    "[1 Maria] kommt [1 her].",
    "[1 Anna] kam gestern. Sie kommt von weit [1 her].",
    "[1 Anna] er [1 her].",
    "[1 Mette] bor i København. Hun har boet [1 her] i mange år.",
    "[1 Ayşe] [1 her] gün okula gidiyor.",
    "[1 Anna] 昨天到了北京，她说 [1 her] 这个词很难。",
    "[1 Google] открыл офис, и [1 it] отдел переехал туда.",
    '[1 Anna] hat das Lied nie gemocht, aber sie singt es oft: "We all love [1 her] so much."',
]
ENGLISH = {
    "[1 Ines Valdry]: surgeon. [1 Her] patients die.": "Ines Valdry's patients die.",
    "[1 Xu Wei] met Ngozi Okonjo-Iweala. [1 He] left.": "Xu Wei left.",
    "[1 Dan] met Ben. [1 He] ran.": "Dan ran.",
    "Priya pinged [1 Kwame] re kubectl. [1 He] acked.": "Kwame acked.",
    "[1 José Ñúñez] won. [1 He] smiled.": "José Ñúñez smiled.",
    "[1 Cao] wrote 紅樓夢 (Hóng lóu mèng). [1 He] died.": "Cao died.",
    '[1 Juan] stood up. "Ya lo [1 he] visto todo." Then [1 he] left.': (
        '"Ya lo he visto todo." Then Juan left.'
    ),
    "[1 Anna] waved to us. Sie kommt von weit [1 her]. Then [1 she] left.": (
        "Sie kommt von weit her. Then Anna left."
    ),
}
SPANISH = "Juan García llegó ayer a Madrid. Yo he hablado con Juan, y le he dado el libro."


@pytest.mark.parametrize("marked", FOREIGN)
def test_another_language_stays(base, marked):
    with pytest.warns(NotEnglishWarning):
        assert with_clusters(base, marked)._.coref_resolved == unmark(marked)[0]


@pytest.mark.parametrize("marked", ENGLISH)
def test_english_is_resolved_around_names_and_foreign_sentences(base, marked):
    assert with_clusters(base, marked)._.coref_resolved.endswith(ENGLISH[marked])


def test_each_document_has_one_note(nlp):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("default", NotEnglishWarning)
        doc, reading = nlp(SPANISH), read(nlp, SPANISH)
        for settings in ({"min_score": 0}, {"nominals": True, "persons": (1, 2, 3)}):
            assert not resolve(doc, **settings).edits and not resolve(doc[6:], **settings).edits
            assert not reading.resolve(**settings).edits
            assert not reading.chunk(33, len(SPANISH), **settings).edits
    assert [note.category for note in notes].count(NotEnglishWarning) == 2


def test_a_chat_in_another_language_stays(nlp):
    said = ["¿Quién es Juan García?", "Juan García es un escritor.", "¿Y qué he leído de él?"]
    roles = ["user", "assistant", "user"]
    chat = [{"role": role, "content": text} for role, text in zip(roles, said, strict=True)]
    with pytest.warns(NotEnglishWarning):
        assert rewrite(nlp, chat) == said[-1]


def test_chunks_in_another_language_stay(nlp):
    need_package("langchain_text_splitters")
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    from spacy_coref_rank.integrations.langchain import CorefTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=34, chunk_overlap=0)
    with pytest.warns(NotEnglishWarning):
        chunks = CorefTextSplitter(splitter, nlp, min_score=0).split_text(SPANISH)
    assert chunks == splitter.split_text(SPANISH)
