"""Give each quotation its speaker."""

from ..annotations.prediction import Prediction
from .analysis import Analysis


def attribute_quotations(analysis: Analysis, prediction: Prediction) -> None:
    """Give each quotation its speaker, in place."""
