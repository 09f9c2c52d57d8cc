"""The constructions in which *it* may refer to nothing. dummies.pxi recognises them."""

import numpy as np

DUMMIES = (
    "none",
    "weather or time",
    "it seems that",
    "a clause after the predicate",
    "an infinitive after the predicate",
    "an infinitive under the predicate",
    "cleft",
    "small clause",
)
IS_SURE_DUMMY = np.isin(DUMMIES, ("weather or time", "it seems that"))
