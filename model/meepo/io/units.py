"""The units that column names and header lines state, such as `Z (US survey feet)` or `Z_ft`."""

import re
from collections.abc import Sequence

from meepo.errors import AmbiguousInputError
from meepo.point_cloud import METRES_PER_UNIT, Units

DEGREES = "deg"
_FOOT, _METRE = "(?:ft|feet|foot)", "met(?:er|re)s?"
_SPELLINGS = {  # in lower case, with one space for each run of punctuation
    "us-ft": f"(?:u ?s ?(?:survey ?)?|survey ?|us ?s|s){_FOOT}|{_FOOT} ?(?:u ?s|survey)|usf",
    "ft": f"(?:i|intl? ?|international ?)?{_FOOT}",
    "m": f"m|{_METRE}|mam?sl",
    "mm": f"mm|milli{_METRE}",
    "cm": f"cm|centi{_METRE}",
    "dm": f"dm|deci{_METRE}",
    "km": f"km|kilo{_METRE}",
    "in": "inch(?:es)?",
    "yd": "yds?|yards?",
    DEGREES: "deg|degrees?",
}
UNIT_PATTERN = "|".join(_SPELLINGS.values())
_METRES_PER_UNIT = METRES_PER_UNIT | {"dm": 0.1, "km": 1000.0, "in": 0.0254, "yd": 0.9144}
_UNIT_WORD = re.compile(rf"\b(?:{UNIT_PATTERN})\b")


def normalize_words(text: str) -> str:
    """Return `text` in lower case, with single spaces between its words. The abbreviation `(in)` becomes `inch`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[]in[)\]]|^in$", " inch ", text.lower())))


def parse_unit(text: str) -> str | None:
    """Return the name of the unit that the whole of `text` spells, or None."""
    words = normalize_words(text)
    return next((unit for unit, pattern in _SPELLINGS.items() if re.fullmatch(pattern, words)), None)


def find_unit(text: str) -> str | None:
    """Return the name of the first unit among the words of `text`, or None."""
    match = _UNIT_WORD.search(normalize_words(text))
    return parse_unit(match[0]) if match else None


def find_stated_units(lines: Sequence[str]) -> list[str | None]:
    """Return the units of x, y and z from statements such as `Units: feet` or `Vertical units = m` in `lines`."""
    horizontal = vertical = None
    for statement in (normalize_words(part) for line in lines for part in re.split("[;,]", line)):
        words = set(statement.split())
        if words & {"unit", "units"} and (unit := find_unit(statement)) not in (None, DEGREES):
            if words & {"vertical", "elevation", "height", "z"}:
                vertical = unit
            else:
                horizontal = horizontal or unit
    return [horizontal, horizontal, vertical]


def build_units(axis_units: Sequence[str | None], *, is_longitude: bool) -> Units:
    """Return the Units for the unit names of x, y and z. `is_longitude` says whether x is named as a longitude."""
    x_unit, y_unit, z_unit = axis_units
    if x_unit and y_unit and x_unit != y_unit:
        raise AmbiguousInputError(f"The header states x in {x_unit} and y in {y_unit}. Export both in one unit.")
    horizontal, vertical = (_METRES_PER_UNIT.get(unit or "") for unit in (x_unit or y_unit, z_unit))
    if is_longitude or DEGREES in (x_unit, y_unit):
        return Units(None, vertical or horizontal, is_geographic=True)
    return Units(horizontal, vertical)
