"""Markdown table formatting for benchmark results."""


def format_row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def format_header(*names: str) -> str:
    return f"{format_row(*names)}\n{'|---' * len(names)}|"
