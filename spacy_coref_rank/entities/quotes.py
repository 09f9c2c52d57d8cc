"""Who said what: the quotations of a ``Prediction``, each with its speaker's entity."""

from dataclasses import dataclass, replace

from ..annotations.prediction import Prediction
from .cast import Cast
from .entity import Entity
from .table import ToSource, as_in_doc


@dataclass(frozen=True)
class Quote:
    """A quotation as the user reads it. It is plain data.

    Attributes:
        start_char: Where its opening mark stands.
        end_char: Where it ends, after its closing mark.
        speaker: Who says it, or None where nobody in the text fits.
        score: The probability of that speaker, and 0 where there is none.
        addressee: To whom it is said, or None where the text does not show it.
        addressee_score: The probability of that addressee, and 0 where there is none.
    """

    start_char: int
    end_char: int
    speaker: Entity | None
    score: float
    addressee: Entity | None = None
    addressee_score: float = 0.0


def find_quotes(prediction: Prediction, cast: Cast, to_source: ToSource = as_in_doc) -> list[Quote]:
    """Return the quotations of one document in text order, with offsets in the user's text."""
    table = prediction.quotes
    if not table:
        return []
    quotes: list[Quote] = []
    for row, (start, end) in enumerate(table["chars"].tolist()):
        start, end = to_source(int(table["doc"][row]), start, end)
        # A quotation that runs over several Docs of a long text has a row for each of them.
        if quotes and "continues" in table and table["continues"][row]:
            quotes[-1] = replace(quotes[-1], end_char=end)
            continue
        speaker = cast.of_row.get(int(table["speaker"][row]))
        quote = Quote(start, end, speaker, float(table["score"][row]) if speaker else 0.0)
        addressee = cast.of_row.get(int(table["addressee"][row])) if "addressee" in table else None
        if addressee is not None and addressee is not speaker:
            score = float(table["addressee_score"][row])
            quote = replace(quote, addressee=addressee, addressee_score=score)
        quotes.append(quote)
    return quotes
