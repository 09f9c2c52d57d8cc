"""A small typesetter, so that the tests can extract text from real PDF files."""

import io
import re

LINES_ON_A_PAGE = 14
LIGATURES = {"fi": "\x01", "fl": "\x02"}
_FONT = (
    "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding << /Type /Encoding "
    "/BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl] >> >>"
)
_SYLLABLE = re.compile(r"(?<=[a-z][aeiou])(?=[bcdfglmnprstv][aeiou][a-z]{2})|(?<=\w-)(?=\w)")


def wrapped(paragraph, width):
    """The lines of a paragraph, with words broken where a part of them fits."""
    lines = [""]
    for word in paragraph.split():
        room = width - len(lines[-1]) - 1
        cuts = [cut.start() for cut in _SYLLABLE.finditer(word) if cut.start() < room]
        if len(word) <= room:
            lines[-1] += " " + word
        elif cuts:
            lines[-1] += " " + word[: cuts[-1]].removesuffix("-") + "-"
            lines.append(word[cuts[-1] :])
        else:
            lines.append(word)
    return [line.strip() for line in lines if line]


def _shown(text, x, y):
    for letters, code in LIGATURES.items():
        text = text.replace(letters, code)
    return f"BT /F 11 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def typeset(text, headers, width=70, length=LINES_ON_A_PAGE, footer="Page {}"):
    """A PDF of a text's paragraphs. The ``headers`` take turns, and may show the page's number."""
    lines = [line for paragraph in text.split("\n\n") for line in (*wrapped(paragraph, width), "")]
    pages = []
    for number, first in enumerate(range(0, len(lines), length), 1):
        body = enumerate(lines[first : first + length])
        pages.append(
            _shown(headers[number % len(headers)].format(number), 72, 760)
            + "".join(_shown(line, 72, 720 - 13 * row) for row, line in body if line)
            + _shown(footer.format(number), 72, 40)
        )
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        _FONT,
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n"
    )
    return (file + table + trailer).encode()


def by_pypdf(pdf):
    from pypdf import PdfReader

    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def by_pypdf_joined(pdf):
    return "\n".join(by_pypdf(pdf))


def by_pdfminer(pdf):
    from pdfminer.high_level import extract_text

    return extract_text(io.BytesIO(pdf))


EXTRACTORS = [by_pypdf, by_pypdf_joined, by_pdfminer]
