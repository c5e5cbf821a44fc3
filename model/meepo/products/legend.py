"""The names, colours and point counts of the classes in an output."""

from dataclasses import dataclass
from typing import Any

from meepo.models.card import LabelClass, ModelCard
from meepo.products.classification import UNLABELLED, count_values, has_las_ids
from meepo.utils.arrays import Array

UNLABELLED_CLASS = LabelClass(UNLABELLED, "not labelled", "#d070d0", 0)
STANDARD_CLASSES = {  # the name and colour of each class that LAS 1.4 defines; 8 and 12 are from earlier versions
    0: ("never classified", "#d070d0"),
    1: ("other", "#4f86d9"),
    2: ("ground", "#b08d57"),
    3: ("low vegetation", "#b5d957"),
    4: ("medium vegetation", "#6fbf4a"),
    5: ("high vegetation", "#1f7a33"),
    6: ("building", "#d9442e"),
    7: ("low noise", "#ff3d9a"),
    8: ("model key point", "#7a5c2e"),
    9: ("water", "#45c4e8"),
    10: ("rail", "#8c5a5a"),
    11: ("road", "#6d5f86"),
    12: ("overlap", "#9aa0a6"),
    13: ("guard wire", "#e8e8a0"),
    14: ("wire", "#f5d93b"),
    15: ("tower", "#8e44ad"),
    16: ("wire connector", "#c9a0e8"),
    17: ("bridge", "#f09a3e"),
    18: ("high noise", "#c2185b"),
    19: ("overhead structure", "#2aa198"),
    20: ("ignored ground", "#d9c49c"),
    21: ("snow", "#e0f0f8"),
    22: ("temporal exclusion", "#5c7080"),
}
USER_CLASS_COLOURS = ("#00897b", "#a1887f", "#7986cb", "#c0ca33", "#f48fb1", "#607d8b", "#ffab91")


@dataclass(frozen=True, eq=False)
class Legend:
    values: Array  # the class id of each point
    entries: list[tuple[LabelClass, int]]  # each class that occurs and its point count, in ascending order of id

    def list_counts(self) -> list[dict[str, Any]]:
        return [{"id": entry.id, "name": entry.name, "count": count} for entry, count in self.entries]


def build_label_legend(labels: Array, card: ModelCard) -> Legend:
    class_by_id = {label_class.id: label_class for label_class in (UNLABELLED_CLASS, *card.classes)}
    return Legend(labels, [(class_by_id[id], count) for id, count in count_values(labels).items()])


def build_las_legend(codes: Array, card: ModelCard) -> Legend:
    """Return the legend of LAS class `codes`. A model whose ids are LAS classes provides their names and colours."""
    class_by_code = {label_class.id: label_class for label_class in card.classes} if has_las_ids(card) else {}
    counts = count_values(codes)
    return Legend(codes, [(class_by_code.get(code) or _describe_code(code), count) for code, count in counts.items()])


def _describe_code(code: int) -> LabelClass:
    name, colour = STANDARD_CLASSES.get(code, (f"class {code}", USER_CLASS_COLOURS[code % len(USER_CLASS_COLOURS)]))
    return LabelClass(code, name, colour, code)
