"""Access control: a bearer API key or, on a server without one, a check of the request's origin."""

import hashlib
import hmac
import ipaddress
import re

from starlette.datastructures import Headers

from meepo.errors import InvalidOptionError
from meepo_service.errors import ForeignOriginError, UnauthorizedError
from meepo_service.settings import Settings, split_list

# The two pages prompt for the key themselves.
PUBLIC_PATHS = re.compile(r"/|/healthz|/readyz|/v2/health/(live|ready)|/viewer/.*|/docs(/.*)?")
# Only localhost and IP literals count as same-origin: DNS rebinding can point any other name at this machine.
LITERAL_HOST = re.compile(r"(localhost|[0-9.]+|\[[0-9a-f:.]+\])(:[0-9]+)?")


class AccessPolicy:
    def __init__(self, settings: Settings) -> None:
        self._key_digests = [_hash_key(key.encode()) for key in settings.api_keys]
        metrics_keys = [settings.metrics_key.get_secret_value()] if settings.metrics_key else []
        self._metrics_key_digests = self._key_digests + [_hash_key(key.encode()) for key in metrics_keys]
        self._allowed_origins = {origin.strip("/").lower() for origin in split_list(settings.origins)}

    def check_request(self, method: str, path: str, headers: Headers) -> None:
        """Raise UnauthorizedError or ForeignOriginError if the request is not allowed."""
        valid_digests = self._metrics_key_digests if path == "/metrics" else self._key_digests
        if not valid_digests:
            if method not in ("GET", "HEAD"):
                self._check_origin(headers)
        elif not PUBLIC_PATHS.fullmatch(path):
            scheme, _, key = headers.get("authorization", "").partition(" ")
            digest = _hash_key(key.encode("latin-1"))
            key_matches = any(hmac.compare_digest(digest, valid_digest) for valid_digest in valid_digests)
            if not (key_matches and scheme.lower() == "bearer"):
                raise UnauthorizedError("The API key is missing or invalid. Send it as `Authorization: Bearer KEY`.")

    def _check_origin(self, headers: Headers) -> None:
        """Browsers send an Origin header with every POST, DELETE and WebSocket. Other clients send none."""
        origin, host = headers.get("origin"), headers.get("host", "").lower()
        if origin is None or origin in self._allowed_origins:
            return
        if not (origin.partition("://")[2] == host and LITERAL_HOST.fullmatch(host)):
            raise ForeignOriginError(
                f"Origin {origin!r} is not allowed on a server without an API key. "
                "Set MEEPO_API_KEY, or add the origin to MEEPO_ORIGINS."
            )


def check_anonymous_access(settings: Settings) -> None:
    """Raise InvalidOptionError if the server would be open to the network against `anonymous_access`."""
    host = settings.published_host or settings.host
    if settings.anonymous_access == "loopback" and not settings.api_keys and not _is_loopback(host):
        raise InvalidOptionError(
            f"There is no API key, so anyone who can reach {host} could use this server. Set MEEPO_API_KEY, "
            "or set MEEPO_ANONYMOUS_ACCESS=any to serve without a key."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _hash_key(key: bytes) -> bytes:
    """Return a fixed-length digest, so that the comparison time does not reveal the key's length."""
    return hashlib.sha256(key.strip()).digest()
