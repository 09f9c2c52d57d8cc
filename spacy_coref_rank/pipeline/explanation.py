"""Why a mention got its link."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Span, Token

from ..ranking.constraints import reasons_for
from ..ranking.options import Options
from ..ranking.places import locate
from .coref_ranker import ranker_of

N_OPTIONS, N_EVIDENCE = 5, 5


class Option(NamedTuple):
    antecedent: Span | None  # the cluster's latest mention; None for "new"
    score: float
    evidence: list[tuple[str, float]]  # features and what each adds to the raw score, largest first
    path: list[str]  # phrase labels from the mention to the antecedent


class Barred(NamedTuple):
    antecedent: Span  # the cluster's latest mention
    constraints: dict[str, str]  # the name of each one that rules the link out, with its reason


@dataclass(repr=False)
class Explanation:
    """``antecedent`` is the option taken, and ``options`` are the best few, best first.

    ``barred`` are the options that a constraint ruled out, nearest first.
    """

    mention: Span
    antecedent: Span | None
    anaphoricity: float | None
    options: list[Option]
    barred: list[Barred] = field(default_factory=list)

    def __str__(self) -> str:
        outcome = "is new" if self.antecedent is None else f"refers to {_quoted(self.antecedent)}"
        lines = [f"{_quoted(self.mention)} {outcome}"]
        if self.anaphoricity is not None:
            lines.append(f"anaphoricity {self.anaphoricity:.2f}")
        for option in self.options:
            name = "new" if option.antecedent is None else _quoted(option.antecedent)
            lines.append(f"{option.score:5.2f}  {name}")
            if option.path:
                lines.append(f"       path: {' '.join(option.path)}")
            lines += [f"       {weight:+.2f}  {name}" for name, weight in option.evidence]
        for antecedent, constraints in self.barred[:N_OPTIONS]:
            lines.append(f"barred {_quoted(antecedent)}")
            lines += [f"       {name}: {reason}" for name, reason in constraints.items()]
        return "\n".join(lines)

    __repr__ = __str__


def _quoted(span: Span) -> str:
    return f'"{" ".join(span.text.split())}" (token {span.start})'


def explain(nlp: Language, span: Span | Token) -> Explanation:
    """Rank the span's Doc again, without changing it, and report on that mention."""
    ranker, doc = ranker_of(nlp), span.doc
    mention = doc[span.i : span.i + 1] if isinstance(span, Token) else span
    ranker.check(doc)
    analysis = ranker.analyse([doc])
    spans = [doc[start:end] for start, end in next(locate(analysis, 1)).tokens.tolist()]
    places = [(other.start, other.end) for other in spans]
    if (mention.start, mention.end) not in places:
        near = [
            _quoted(other)
            for other in spans
            if other.start < mention.end and mention.start < other.end
        ]
        raise ValueError(
            f"{_quoted(mention)} is no mention."
            + f" These overlap it: {', '.join(near[:5])}." * bool(near)
        )
    wanted, node = places.index((mention.start, mention.end)), analysis.mentions["node"]
    found: dict[int, Option] = {}
    barred: dict[int, int] = {}  # by the nearest member, the bits of the constraints

    def observe(k: int, options: Options, scorer: Any) -> None:
        if k != wanted:
            return
        barred.update(zip(options.nearest[1:].tolist(), options.barred[1:].tolist(), strict=True))
        probabilities = options.probabilities[: options.n]
        for o in (-probabilities).argsort(kind="stable")[:N_OPTIONS]:
            j, cluster = options.nearest[o], options.table["cluster"][o] if o else k
            if probabilities[o] > 0 and cluster not in found:
                evidence = sorted(scorer.evidence(k, options, o), key=lambda item: -abs(item[1]))
                found[cluster] = Option(
                    spans[j] if o else None,
                    float(probabilities[o]),
                    evidence[:N_EVIDENCE],
                    analysis.forest.path(node[k], node[j]) if o else [],
                )

    ranking = ranker.rank(analysis, [doc], observe)
    # The passes after the decoder can move a mention, so its link is read from the final clusters.
    own = ranking.cluster[wanted]
    earlier = [j for j in range(wanted) if ranking.cluster[j] == own]
    return Explanation(
        mention,
        spans[earlier[-1]] if earlier else None,
        float(ranking.columns["anaphoricity"][wanted])
        if "anaphoricity" in ranking.columns
        else None,
        list(found.values()),
        [
            Barred(spans[j], reasons_for(barred[j]))
            for j in sorted(barred, reverse=True)
            if barred[j] and j not in earlier
        ],
    )
