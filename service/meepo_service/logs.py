"""Logging as JSON lines. JSON escaping keeps client input from injecting newlines or terminal control sequences."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

current_request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonLinesFormatter(logging.Formatter):
    """Formats a record as one JSON object. Pass additional keys as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "request_id": current_request_id.get(),
            **getattr(record, "fields", {}),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({key: value for key, value in entry.items() if value is not None})


def configure_logging() -> None:
    """Send all logs and warnings to standard error, with the service's own from level INFO."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLinesFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("meepo_service").setLevel(logging.INFO)
    logging.captureWarnings(True)
