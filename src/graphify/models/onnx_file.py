"""Write the few messages of `onnx.proto` that a model needs. The `onnx` package would add 25 MB to the install.

A message is its fields one after the other. The numbers below are the fields' numbers in that schema.
"""

import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

FUSED = "com.microsoft"  # the domain of onnxruntime's own operators
ELEMENT_TYPES = {"float32": 1, "int8": 3, "int64": 7}
_OPERATOR_SETS = {"": 17, FUSED: 1}
_IR_VERSION = 8
_ATTRIBUTE_FIELDS = {float: (2, 1), int: (3, 2), list: (8, 7)}  # the field for such a value, and the number of its type


class Graph:
    """A graph from tokens to floats. The methods that add to it return the name of what they added."""

    def __init__(self) -> None:
        self._fields: list[bytes] = []

    def node(self, operator: str, *inputs: str, domain: str = "", **attributes: float | list[int]) -> str:
        """Add an operator with one output."""
        output = f"node{len(self._fields)}"
        fields = [*(_field(1, name) for name in inputs), _field(2, output), _field(4, operator), _field(7, domain)]
        for name, value in attributes.items():
            place, kind = _ATTRIBUTE_FIELDS[type(value)]
            values = [_field(place, one) for one in (value if isinstance(value, list) else [value])]
            fields.append(_message(5, [_field(1, name), *values, _field(20, kind)]))
        self._fields.append(_message(1, fields))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        """Add an array."""
        name = f"constant{len(self._fields)}"
        shape = [_field(1, size) for size in values.shape]
        content = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).tobytes()
        kind = ELEMENT_TYPES[values.dtype.name]
        self._fields.append(_message(5, [*shape, _field(2, kind), _field(8, name), _field(9, content)]))
        return name

    def model(self, output: str, inputs: Iterable[str] = ("input_ids",)) -> bytes:
        """Return the content of the model's file."""
        ends = [_message(11, _tensor_named(name, "int64")) for name in inputs]
        ends.append(_message(12, _tensor_named(output, "float32")))
        graph = _message(7, [_field(2, "model"), *self._fields, *ends])
        sets = [_message(8, [_field(1, domain), _field(2, version)]) for domain, version in _OPERATOR_SETS.items()]
        return b"".join([_field(1, _IR_VERSION), graph, *sets])


def _tensor_named(name: str, element: str) -> list[bytes]:
    tensor_type = _message(1, [_field(1, ELEMENT_TYPES[element])])
    return [_field(1, name), _message(2, [tensor_type])]


def _message(number: int, fields: Iterable[bytes]) -> bytes:
    return _field(number, b"".join(fields))


def _field(number: int, value: float | str | bytes) -> bytes:
    """Encode a field as Protocol Buffers do: its number and wire type, and then its value."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
