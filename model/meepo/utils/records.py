"""Conversion between dataclasses and stored dictionaries, whose keys do not change when a field is renamed."""

from collections.abc import Mapping
from dataclasses import MISSING, Field, field, fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints


def declare_field(stored_key: str, default: Any = MISSING, *, default_factory: Any = MISSING) -> Any:
    """Return a dataclass field that model cards, recipes and checkpoints store under `stored_key`."""
    return field(default=default, default_factory=default_factory, metadata={"stored_key": stored_key})


def encode_record(record: Any) -> Any:
    """Convert `record` like `dataclasses.asdict`, but with stored keys."""
    if is_dataclass(record):
        return {get_stored_key(member): encode_record(getattr(record, member.name)) for member in fields(record)}
    if isinstance(record, dict):
        return {key: encode_record(value) for key, value in record.items()}
    if isinstance(record, list | tuple):
        return type(record)(map(encode_record, record))
    return record


def decode_record[Record](record_type: type[Record], stored: Mapping[str, Any]) -> Record:
    """Invert `encode_record`. Raise TypeError, naming the keys, if a key of `stored` is unknown or missing."""
    declared = {get_stored_key(member): member for member in fields(record_type)}  # type: ignore[arg-type]
    if unknown := stored.keys() - declared.keys():
        raise TypeError(f"unknown keys {sorted(unknown)}; the valid keys are {list(declared)}")
    required = [key for key, member in declared.items() if member.default is member.default_factory is MISSING]
    if missing := [key for key in required if key not in stored]:
        raise TypeError(f"missing keys {missing}")
    types = get_type_hints(record_type)
    values = {declared[key].name: value for key, value in stored.items()}
    return record_type(**{name: _decode_value(types[name], value) for name, value in values.items()})


def _decode_value(value_type: Any, value: Any) -> Any:
    if is_dataclass(value_type) and isinstance(value_type, type):
        return decode_record(value_type, value)
    if get_origin(value_type) is tuple:
        return tuple(_decode_value(get_args(value_type)[0], item) for item in value)
    return value


def get_stored_key(declared: Field[Any]) -> str:
    """Return the key under which the dataclass field `declared` is stored."""
    return declared.metadata.get("stored_key", declared.name)
