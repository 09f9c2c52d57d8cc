"""LlamaIndex's node parsers as plain data that loads again.

Their own dicts do not: they hold ``id_func`` as a name, give several classes one ``class_name``,
and drop the settings of a parser within a parser.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from llama_index.core.node_parser import NodeParser


def dump_parser(parser: NodeParser) -> dict[str, Any]:
    """Return a parser's class, its settings, and the names of the functions that it was given."""
    fields = parser.to_dict()
    fields.pop("id_func", None)
    for name in fields:
        fields[name] = _dump_inner(getattr(parser, name, None)) or fields[name]
    attributes = {**vars(parser), **(parser.__pydantic_private__ or {})}
    functions = {name: _name(value) for name, value in attributes.items() if callable(value)}
    return {"class": _name(type(parser)), "fields": fields, "functions": functions}


def load_parser(data: Mapping[str, Any]) -> NodeParser:
    """Make the parser again, or raise a ``ValueError``. Data never causes an import."""
    classes = {_name(kind): kind for kind in _subclasses(NodeParser)}
    if data["class"] not in classes:
        raise ValueError(f"Import {data['class']} first, or pass the stored parser as parser=.")
    fields = {name: _load_inner(value) for name, value in data["fields"].items()}
    refusal = f"The stored {data['class']} needs more than a dict can hold"
    try:
        parser = classes[data["class"]].from_dict(fields)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{refusal}. Pass it as parser=.") from error
    made = dump_parser(parser)["functions"]
    if lost := [
        name.strip("_") for name, was in data["functions"].items() if made.get(name) != was
    ]:
        raise ValueError(f"{refusal}: its {' and '.join(lost)}. Pass it as parser=.")
    return parser


def _dump_inner(value: Any) -> dict[str, Any] | None:
    """Return a field that holds parsers as plain data, and None for any other.

    A hierarchical parser has a dict of parsers.
    """
    if isinstance(value, dict) and value and all(isinstance(v, NodeParser) for v in value.values()):
        return {"parsers": {key: dump_parser(parser) for key, parser in value.items()}}
    return None


def _load_inner(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"parsers"}:
        return {key: load_parser(data) for key, data in value["parsers"].items()}
    return value


def _name(thing: Any) -> str:
    named = thing if hasattr(thing, "__qualname__") else type(thing)
    return f"{getattr(named, '__module__', 'builtins')}.{named.__qualname__}"


def _subclasses(kind: Any) -> Iterator[type[NodeParser]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
