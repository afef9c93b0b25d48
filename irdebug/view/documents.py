"""The parts of a JSON document."""

Json = dict[str, object]


def fields(source: object, names: str) -> Json:
    """These attributes of a model, in this order. What is not named stays private."""
    return {name: getattr(source, name) for name in names.split()}
