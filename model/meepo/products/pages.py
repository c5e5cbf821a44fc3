"""The HTML pages of the reports. Every value is escaped, so file names and class names stay text."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("meepo.products"), autoescape=True, undefined=jinja2.StrictUndefined
)
_ENVIRONMENT.filters["format_number"] = lambda value, decimals=0: f"{value:,.{decimals}f}"
_ENVIRONMENT.filters["quote_path"] = lambda path: quote(path, errors="surrogateescape")


def write_page(template_name: str, values: dict[str, Any], path: Path) -> None:
    page = _ENVIRONMENT.get_template(template_name).render(values)
    path.write_text(page, "utf-8", "replace")  # a file name may contain undecodable bytes
