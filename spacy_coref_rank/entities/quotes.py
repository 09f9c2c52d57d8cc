"""Who said what: the quotations of a ``Prediction``, each with its speaker's entity."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from .cast import Cast
from .entity import Entity


@dataclass(frozen=True)
class Quote:
    """A quotation as the user reads it. It is plain data.

    Attributes:
        start_char: Where its opening mark stands.
        end_char: Where it ends, after its closing mark.
        speaker: Who says it, or None where nobody in the text fits.
        score: The probability of that speaker, and 0 where there is none.
    """

    start_char: int
    end_char: int
    speaker: Entity | None
    score: float


def find_quotes(
    prediction: Prediction,
    cast: Cast,
    to_source: Callable[[int, int, int], Offsets] | None = None,
) -> list[Quote]:
    """Return the quotations of one document, in text order.

    ``to_source`` takes the index of one of the prediction's Docs and a start and end character in
    that Doc, and gives the characters in the user's text. By default they stay as they are.
    """
    table = prediction.quotes
    if not table:
        return []
    quotes: list[Quote] = []
    for row, (start, end) in enumerate(table["chars"].tolist()):
        if to_source:
            start, end = to_source(int(table["doc"][row]), start, end)
        # A quotation that runs over several Docs of a long text has a row for each of them.
        if quotes and "continues" in table and table["continues"][row]:
            quotes[-1] = replace(quotes[-1], end_char=end)
            continue
        speaker = cast.of_row.get(int(table["speaker"][row]))
        quotes.append(Quote(start, end, speaker, float(table["score"][row]) if speaker else 0.0))
    return quotes
