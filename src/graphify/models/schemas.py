"""JSON schemas: the form that the services accept, and the check of a reply."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

Schema = dict[str, Any]

# A local server spells out a length as so many grammar rules, and a few thousand crash Ollama's model runner.
_MOST_REPEATS = 500
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def closed(schema: Schema, without: Collection[str] = ()) -> Schema:
    """A copy in which objects allow only the properties they name, and with some keywords left out."""
    copy = {keyword: value for keyword, value in schema.items() if keyword not in without}
    for keyword in ("minLength", "maxLength", "minItems", "maxItems"):
        if copy.get(keyword, 0) > _MOST_REPEATS:
            del copy[keyword]
    if "minimum" in copy and [copy.get(key) for key in ("type", "minimum", "maximum")] == ["number", 0, 1]:
        copy["enum"] = [tenths / 10 for tenths in range(11)]  # a local server holds a model to a list, and to no range
    if "properties" in copy:
        copy["properties"] = {name: closed(part, without) for name, part in copy["properties"].items()}
        copy["additionalProperties"] = False
    if "items" in copy:
        copy["items"] = closed(copy["items"], without)
    return copy


def requires_everything(schema: Schema) -> bool:
    return all(set(part.get("properties", ())) <= set(part.get("required", ())) for part in _parts(schema))


def checked(reply: str, schema: Schema) -> dict[str, Any]:
    """The reply's value. A ValueError says what is wrong with it, and quotes none of it."""
    from jsonschema import Draft202012Validator

    fenced = _FENCED.fullmatch(reply.strip())  # from a server that ignores the format
    try:
        value = json.loads(fenced[1] if fenced else reply)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # NaN passes any limit; half a letter, no file
    except (ValueError, RecursionError):
        raise ValueError("is not JSON") from None
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object")
    for error in Draft202012Validator(schema).iter_errors(value):
        raise ValueError(
            f"breaks the schema at {error.json_path}: {error.validator} {json.dumps(error.validator_value)}"
        )
    return value


def _parts(schema: Schema) -> Iterator[Schema]:
    yield schema
    for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from _parts(part)
