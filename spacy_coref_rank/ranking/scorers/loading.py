"""Loading a ranker of the kind that its weights name."""

from ...core.weights import Part
from ..decoder import RankingModel


def load_ranker(part: Part, encoder: str | None = None) -> RankingModel:
    """Build the ranker. ``encoder`` names another place to load its encoder from."""
    if part.meta["scorer"] == "network":
        from .network_model import NetworkModel

        model = NetworkModel.from_part(part)
        model.encoder_name = encoder
        model.freeze()
        return model
    from .svm import SCORERS

    return SCORERS[part.meta["scorer"]](part)
