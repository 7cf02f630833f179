"""Turn a job's JSON Schema into one that a server enforces, and hold a reply to it."""

import json
import re
from typing import Any

Schema = dict[str, Any]

# Anthropic and Azure answer 400 to these. The model still reads them in the instructions.
_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
# A local server spells out a length as so many grammar rules, and a few thousand crash Ollama's model runner.
_MOST_REPEATS = 500
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def strict_schema(schema: Schema, *, limits: bool) -> Schema:
    """Return a copy in which objects allow only the properties they name, with or without the limits on values."""
    copy = {keyword: value for keyword, value in schema.items() if limits or keyword not in _LIMITS}
    for keyword in ("minLength", "maxLength", "minItems", "maxItems"):
        if copy.get(keyword, 0) > _MOST_REPEATS:
            del copy[keyword]
    if [schema.get(key) for key in ("type", "minimum", "maximum")] == ["number", 0, 1]:
        copy["enum"] = [tenths / 10 for tenths in range(11)]  # a server holds a model to a list, and to no range
    if "properties" in copy:
        copy["properties"] = {name: strict_schema(part, limits=limits) for name, part in copy["properties"].items()}
        copy["additionalProperties"] = False
    if "items" in copy:
        copy["items"] = strict_schema(copy["items"], limits=limits)
    return copy


def requires_everything(schema: Schema) -> bool:
    """Tell whether no property is optional, at any depth."""
    parts = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    is_required = set(schema.get("properties", ())) <= set(schema.get("required", ()))
    return is_required and all(map(requires_everything, parts))


def parse_reply(reply: str, schema: Schema) -> dict[str, Any]:
    """Return the reply's value. A ValueError says what is wrong with it, and quotes none of it."""
    fenced = _FENCED.fullmatch(reply.strip())  # from a server that ignores the format
    try:
        value = json.loads(fenced[1] if fenced else reply)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # NaN passes any limit; half a letter, no file
    except (ValueError, RecursionError):
        raise ValueError("is not JSON") from None
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object")
    mended: dict[str, Any] = _mended(value, schema)
    if fault := _fault(mended, schema):
        raise ValueError(fault)
    return mended


def whole_items(reply: str, schema: Schema) -> dict[str, list[Any]]:
    """Return the items that were finished when a reply was cut off. The schema is that of an object of lists."""
    from pydantic_core import from_json

    try:
        value = from_json(reply, allow_partial=True, allow_inf_nan=False)
    except ValueError:
        return {}
    lists = {name: value.get(name) for name in schema["properties"]} if isinstance(value, dict) else {}
    return {name: _fitting(items, schema["properties"][name]) for name, items in lists.items() if type(items) is list}


def _mended(value: Any, schema: Schema) -> Any:
    """Return the value with its choices spelled as in the schema, and its lists without their odd bad items."""
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {name: _mended(part, properties[name]) if name in properties else part for name, part in value.items()}
    if isinstance(value, list) and "items" in schema:
        return _fitting(value, schema) or value
    if isinstance(value, str) and value not in schema.get("enum", [value]):  # Claude may give it in another case
        return next((choice for choice in schema["enum"] if str(choice).casefold() == value.casefold()), value)
    return value


def _fitting(items: list[Any], schema: Schema) -> list[Any]:
    mended = (_mended(item, schema["items"]) for item in items)
    return [item for item in mended if not _fault(item, schema["items"])]


def _fault(value: Any, schema: Schema) -> str | None:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(schema).iter_errors(value):
        # These only keep a reply short. Once it is paid for it is kept whole, since half a sentence may be untrue.
        if error.validator not in ("maxLength", "maxItems"):
            return f"breaks the schema at {error.json_path}: {error.validator} {json.dumps(error.validator_value)}"
    return None
