"""Type checks of parsed TOML against annotations. They avoid pydantic, which a bare GPU host does not have."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

from meepo.utils.records import get_stored_key

# Annotation -> (description, accepted types of the parsed value). Other annotations accept any value.
TOML_TYPES: dict[type, tuple[str, tuple[type, ...]]] = {
    dict: ("a table", (dict,)),
    list: ("an array", (list,)),
    tuple: ("an array", (list,)),
    str: ("a string", (str,)),
    bool: ("true or false", (bool,)),
    int: ("an integer", (int,)),
    float: ("a number", (int, float)),
}


def check_value_type(key: str, value: Any, annotation: Any) -> None:
    """Raise TypeError, naming the dotted `key`, if `value` has an unknown key or does not match `annotation`."""
    origin = dict if is_dataclass(annotation) else get_origin(annotation) or annotation
    arguments = get_args(annotation)
    if origin in TOML_TYPES and type(value) not in TOML_TYPES[origin][1]:
        raise TypeError(f"{key} must be {TOML_TYPES[origin][0]}, not {value!r}")
    if is_dataclass(annotation):
        hints = get_type_hints(annotation)
        field_types = {get_stored_key(field): hints[field.name] for field in fields(annotation)}
        for name, item in value.items():
            item_key = f"{key}.{name}" if key else name
            if name not in field_types:
                raise TypeError(f"unknown key {item_key}; the valid keys are {', '.join(field_types)}")
            check_value_type(item_key, item, field_types[name])
    elif origin is dict:
        for name, item in value.items():
            check_value_type(f"{key}.{name}", item, arguments[1])
    elif origin in (list, tuple):
        item_types = arguments if origin is tuple and ... not in arguments else arguments[:1] * len(value)
        if len(value) != len(item_types):
            raise TypeError(f"{key} must have {len(item_types)} items, not {value!r}")
        for index, (item, item_type) in enumerate(zip(value, item_types, strict=True)):
            check_value_type(f"{key}[{index}]", item, item_type)
