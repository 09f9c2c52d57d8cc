"""How much of one document is taken."""

MAX_CHARACTERS = 20_000_000


def too_long(what: str, limit: int = MAX_CHARACTERS) -> str:
    """Return the cause for refusing something that passes the limit."""
    return f"{what} is longer than the limit of {limit:,} characters; split it"
