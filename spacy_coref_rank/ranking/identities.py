"""Merge the clusters that the left-to-right pass left apart."""

from ..annotations.prediction import Prediction
from .analysis import Analysis


def merge_identities(analysis: Analysis, prediction: Prediction) -> None:
    """Merge the clusters that the left-to-right pass left apart, in place."""
