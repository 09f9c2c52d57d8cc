"""Options, their features, the scorers and the decoder."""
