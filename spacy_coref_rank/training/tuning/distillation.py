"""What a student learns from a teacher's heads: their start, and the loss on taught text."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ...core.weights import Part
from ...encoder.word_vectors import WordVectors
from .heads import Heads
from .layers import Reading
from .lessons import Lesson
from .losses import span_loss
from .recipe import SCHEMES, Shape

_SPAN_WEIGHT = 0.4
_FINE_WEIGHT = 1.5
_COARSE_WEIGHT = 0.2
_NAME_WEIGHT = 0.3
_TYPE_WEIGHT = 0.1
_OTHER_SCHEMES = 0.1  # beside the product's own
_PRONOUN_WEIGHT = 2.0
_TEMPERATURE = 1.3
_RIDGE = 1e-3
# These read the encoder itself, so a student cannot take them over.
_ENCODERS_OWN = ("centre", "spread", "word.", "pointer.")


class Teacher:
    """The heads of a tuned model, whose sizes the student's must share."""

    def __init__(self, part: Part, shape: Shape) -> None:
        width, n_channels = (part.arrays[f"{name}.weight"].shape[1] for name in ("word", "pointer"))
        self._heads = Heads(shape, width, n_channels, dropout=0).requires_grad_(False).eval()
        try:
            self._heads.load_arrays(part.arrays)
        except (KeyError, RuntimeError) as error:
            raise ValueError(
                f"The teacher's heads do not have the sizes in the recipe's [shape]: {error}"
            ) from error

    def start(self, student: Heads, readings: Sequence[Reading], lessons: Sequence[Lesson]) -> None:
        """Give the student these heads, and the word projection that best imitates ours."""
        shared = {
            name: tensor
            for name, tensor in self._heads.state_dict().items()
            if not name.startswith(_ENCODERS_OWN)
        }
        student.load_state_dict(shared, strict=False)
        pairs = [
            (reading.words, _vectors(lesson.teacher)[0])
            for reading, lesson in zip(readings, lessons, strict=True)
            if lesson.teacher is not None
        ]
        if pairs:
            states, targets = map(torch.cat, zip(*pairs, strict=True))
            x = (states - student.centre) / student.spread
            ridge = _RIDGE * len(x) * torch.eye(x.shape[1])
            weight = torch.linalg.solve(x.T @ x + ridge, x.T @ (targets - targets.mean(0)))
            student.word.load_state_dict({"weight": weight.T, "bias": targets.mean(0)})

    def loss(self, student: Heads, reading: Reading, lesson: Lesson) -> Tensor:
        """How far the student is from the teacher: in word vectors, spans, names and links."""
        assert lesson.teacher is not None
        ours, (words, pointers) = self._heads, _vectors(lesson.teacher)
        own_words = student.word_vectors(reading)
        total = (own_words - words).square().mean(1).sum()
        spans = ours.span_scores(words)
        cross_entropy, entropy = (
            span_loss(scores, spans.sigmoid(), lesson.paragraph)
            for scores in (student.span_scores(own_words), spans)
        )
        total += _SPAN_WEIGHT * (cross_entropy - entropy)
        tags, types = ours.name_scores(words, lesson.shape, lesson.paragraph)
        own_tags, own_types = student.name_scores(own_words, lesson.shape, lesson.paragraph)
        total += _NAME_WEIGHT * _divergence(own_tags, tags).sum()
        total += _TYPE_WEIGHT * _divergence(own_types, types).sum()
        if len(lesson.mentions.start):
            links = ours.links(words, pointers, lesson.mentions)
            own = student.links(
                own_words, student.pointers(reading), lesson.mentions, links.antecedents
            )
            shares = torch.tensor([1] + [_OTHER_SCHEMES] * (len(SCHEMES) - 1))
            by_mention = _FINE_WEIGHT * shares @ _link_divergence(own.fine, links.fine)
            by_mention += _COARSE_WEIGHT * _link_divergence(own.coarse, links.coarse)
            is_pronoun = torch.from_numpy(lesson.mentions.pronoun >= 0)
            total += torch.where(is_pronoun, _PRONOUN_WEIGHT * by_mention, by_mention).sum()
        return total


def _vectors(stored: WordVectors) -> tuple[Tensor, Tensor]:
    return torch.from_numpy(stored.of(slice(None))), torch.from_numpy(stored.pointers).float()


def _divergence(student: Tensor, teacher: Tensor) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities, along the last axis."""
    return (teacher.exp() * (teacher - student)).sum(-1)


def _link_divergence(student: Tensor, teacher: Tensor) -> Tensor:
    """The same for scores of antecedents, beside which having none scores 0."""
    softened = (functional.pad(scores, (1, 0)) / _TEMPERATURE for scores in (student, teacher))
    return _divergence(*(scores.log_softmax(-1) for scores in softened))
