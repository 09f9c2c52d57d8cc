"""Switching off the usage reports that some of our dependencies send by default."""

import os
import sys

RUNTIME_VARIABLE = "ORT_DISABLE_TELEMETRY"
HUB_VARIABLE = "HF_HUB_DISABLE_TELEMETRY"


def silence_runtime() -> bool:
    """Call this before importing ONNX Runtime. Return whether its telemetry is meant to be off."""
    return os.environ.setdefault(RUNTIME_VARIABLE, "1") == "1"


def silence_hub() -> None:
    """Call this before using Hugging Face's client, or a library that does."""
    if HUB_VARIABLE not in os.environ:
        os.environ[HUB_VARIABLE] = "1"
        # The client reads the variable once, and another library may have imported it already.
        if constants := sys.modules.get("huggingface_hub.constants"):
            setattr(constants, HUB_VARIABLE, True)
