"""The JSON lines of ``coref-rank chunks``."""

from typing import Any

from ..corpora import jsonl
from ..output.context import BUDGET, with_line
from ..output.cutting import cut
from ..pipeline.reading import Reading
from .chunks import ChunkJob, Mode
from .records import Record
from .writers import Writer

_CONTENT_FIELDS = ("id", "turns", "segments", "word_segments", "speakers")


class ChunkWriter(Writer):
    """Writes a line for each chunk. A record's other fields become its chunks' ``metadata``."""

    job: ChunkJob

    def document(self, record: Record, reading: Reading) -> str:
        content = {record.text_field, *_CONTENT_FIELDS}
        metadata = {name: value for name, value in record.fields.items() if name not in content}
        return "".join(
            jsonl.dump(
                {
                    "document": record.document.id,
                    "start": start,
                    "end": end,
                    **self._standing_alone(record, reading, start, end),
                    "entities": reading.contexts.names([(start, end)]),
                    "metadata": metadata,
                }
            )
            for start, end in cut(reading.mapped, reading.starts, self.job.size)
        )

    def _standing_alone(
        self, record: Record, reading: Reading, start: int, end: int
    ) -> dict[str, str]:
        job = self.job
        settings: dict[str, Any] = {
            "persons": job.persons,
            "nominals": job.nominals,
            "min_score": job.min_score,
        }
        if job.mode == Mode.REPLACE:
            return {"text": reading.chunk(start, end, **settings).text}
        text, budget = reading.text[start:end], BUDGET if job.budget is None else job.budget
        line = reading.context_line(start, end, budget=budget, **settings)
        if job.mode == Mode.CONTEXT:
            text = with_line(line, text, record.markup == "html")
        return {"text": text, "context": line}
