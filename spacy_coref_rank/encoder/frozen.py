"""A frozen transformer's view of the mentions: a vector each, and the attention between them."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of, ranges
from ..core.errors import missing_extra
from ..core.text import PLAIN_QUOTES
from ..syntax.words import Words

WINDOW, LOOK_BACK, LOOK_AHEAD = 510, 96, 16  # word pieces; neighbouring windows overlap
BAND = 40  # earlier mentions whose attention is kept
PRECISION_VARIABLE = "COREF_RANK_PRECISION"


class Encoded(NamedTuple):
    rows: Array  # of the mention table
    vectors: Array  # each layer's at the head, then the last one's mean over the span
    attention: Array  # uint8 [mention, distance - 1, channel]; 0 outside the window


def require_extra() -> None:
    try:
        import torch  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise missing_extra("pretrained='accurate'", "accurate") from error


def _precision(torch: Any) -> str:
    if chosen := os.environ.get(PRECISION_VARIABLE):
        if chosen not in ("float32", "bfloat16", "int8"):
            raise ValueError(f"{PRECISION_VARIABLE} is {chosen!r}; use float32, bfloat16 or int8.")
        return chosen
    if torch.cuda.is_available() or torch.backends.mps.is_available():
        return "float32"
    if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)():
        return "bfloat16"
    return "int8" if torch.backends.quantized.engine != "none" else "float32"


@cache
def load_encoder(name: str, depth: int) -> tuple[Any, Any]:
    """The tokenizer, and the first ``depth`` layers on a GPU or in the CPU's fastest precision."""
    require_extra()
    import torch
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # the upper layers go unused on purpose
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModel.from_pretrained(
            name, num_hidden_layers=depth, attn_implementation="eager"
        ).eval()
    except (OSError, ValueError) as error:
        raise OSError(
            f"The encoder {name!r} could not be loaded: {error}\nWithout access to huggingface.co, "
            "download it elsewhere and give its folder as config={'encoder': ...}."
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
    precision = _precision(torch)
    if precision == "int8":
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # deprecated, but torch has no successor built in
            quantization = torch.ao.quantization
            return tokenizer, quantization.quantize_dynamic(
                model, {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
            )
    device = (
        "cuda"
        if torch.cuda.is_available()
        else "mps"
        if torch.backends.mps.is_available()
        else "cpu"
    )
    return tokenizer, model.to(device, getattr(torch, precision))


def _pieces(words: Words, tokenizer: Any, document: slice) -> tuple[Array, Array]:
    """A document's piece ids, and each word's first piece with the total last."""
    start, end = words.start_char[document], words.end_char[document]
    gaps = np.where(words.newlines[document] > 1, "\n", np.where(start == np.roll(end, 1), "", " "))
    texts = [
        gap + words.forms[form].text
        for gap, form in zip(gaps.tolist(), words.form[document], strict=True)
    ]
    texts[0] = texts[0].lstrip()
    encoding = tokenizer(
        "".join(texts).translate(PLAIN_QUOTES),
        add_special_tokens=False,
        return_offsets_mapping=True,
        verbose=False,
    )
    ids = np.array(encoding["input_ids"] or [tokenizer.unk_token_id])
    piece_end = np.array(encoding["offset_mapping"], np.int64).reshape(-1, 2)[:, 1]
    word_start = offsets_of([len(text) for text in texts])[:-1] + np.append(0, gaps[1:] != "")
    first = np.minimum(piece_end.searchsorted(word_start, side="right"), len(ids) - 1)
    return ids, np.append(first, len(ids))


def encode(
    words: Words, mentions: Array, name: str, layers: Sequence[int], channels: Sequence[int] | None
) -> Iterator[Encoded]:
    """A channel is ``2 * (layer * heads + head)``, plus 1 for attention towards the later mention.

    ``None`` gives all of them.
    """
    tokenizer, model = load_encoder(name, max(layers))
    document_of = words.document[mentions["head"]]
    for document in np.unique(document_of):
        span = slice(*words.document.searchsorted([document, document + 1]))
        rows = np.arange(*document_of.searchsorted([document, document + 1]))
        ids, first = _pieces(words, tokenizer, span)
        m = mentions[rows]
        named = m["name"] != 0
        # Per mention, in pieces: its head, its span, and what is attended to (its name, if any).
        places = first[
            np.stack(
                [
                    m["head"],
                    m["head"] + 1,
                    m["start"],
                    m["end"],
                    np.where(named, m["name_start"], m["head"]),
                    np.where(named, m["name_end"], m["head"] + 1),
                ]
            )
            - span.start
        ]
        done = 0
        while done < len(ids):
            low = max(done - LOOK_BACK, 0)
            high = min(low + WINDOW, len(ids))
            settled = high if high == len(ids) else high - LOOK_AHEAD
            seen = np.flatnonzero((low <= places[0]) & (places[0] < high))
            own = np.flatnonzero((done <= places[0, seen]) & (places[0, seen] < settled))
            if len(own):
                window = [tokenizer.cls_token_id, *ids[low:high].tolist(), tokenizer.sep_token_id]
                local = np.clip(places[:, seen] - low, 0, high - low) + 1
                vectors, attention = _run(model, window, local, layers, channels)
                position = np.full(seen[-1] - seen[0] + 2, -1)
                position[seen - seen[0]] = np.arange(len(seen))
                earlier = position[np.maximum(seen[own, None] - seen[0] - 1 - np.arange(BAND), -1)]
                band = attention[own[:, None], earlier] * (earlier >= 0)[..., None]
                yield Encoded(rows[seen[own]], vectors[own], band)
            done = settled


def _run(
    model: Any,
    window: list[int],
    places: Array,
    layers: Sequence[int],
    channels: Sequence[int] | None,
) -> tuple[Array, Array]:
    import torch

    def pooling(start: Array, end: Array, mean: bool = True) -> Any:
        table = np.zeros((len(start), len(window)), np.float32)
        table[ranges(start, np.maximum(end, start + 1))] = 1
        return torch.from_numpy(table / table.sum(1, keepdims=True) if mean else table).to(
            model.device
        )

    with torch.inference_mode():
        output = model(
            torch.tensor([window], device=model.device),
            output_attentions=True,
            output_hidden_states=True,
        )
        head, states = (
            pooling(*places[:2]),
            [output.hidden_states[layer][0].float() for layer in layers],
        )
        vectors = torch.cat(
            [*(head @ state for state in states), pooling(*places[2:4]) @ states[-1]], 1
        )
        n_heads, source = output.attentions[0].shape[1], torch.from_numpy(places[0].copy())
        wanted = (
            np.arange(2 * n_heads * max(layers))
            if channels is None
            else np.array(channels, np.int64)
        )
        maps, inverse = np.unique(wanted // 2, return_inverse=True)
        rows = torch.stack(
            [output.attentions[i // n_heads][0, i % n_heads][source] for i in maps.tolist()]
        )
        shares = rows.float() @ pooling(places[4], places[5], mean=False).T
        levels = (
            (torch.log10(shares.clamp(1e-4, 1)) * 63 + 255).to(torch.uint8).cpu().numpy()[inverse]
        )
    attention = np.where(wanted[:, None, None] % 2, levels.transpose(0, 2, 1), levels)
    return vectors.cpu().numpy(), attention.transpose(1, 2, 0)
