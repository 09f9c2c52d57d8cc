"""The version check that all stored formats share."""


def require_readable(
    version: object,
    newest: int,
    source: str,
    error: type[ValueError] = ValueError,
    name: str = "format",
) -> None:
    """Raise ``error`` unless this release reads ``version`` of the format that ``source`` has."""
    if not isinstance(version, int) or version > newest:
        raise error(
            f"{source} has {name} {version!r}, and this release reads up to {newest}. "
            "Upgrade spacy-coref-rank."
        )
