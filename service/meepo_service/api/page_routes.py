"""The static files of the viewer and of `/docs` (Swagger UI). Both pages are public, and prompt for the API key."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import Response
from starlette.staticfiles import StaticFiles

PACKAGE_DIRECTORY = Path(__file__).parents[1]
CONTENT_SECURITY_POLICY = "default-src 'self'; frame-ancestors 'self'"

router = APIRouter(include_in_schema=False)


def _add_page(index_route: str, prefix: str, directory: str, policy: str) -> None:
    """Serve the files of `directory` under `prefix`, and its index.html at `index_route`."""
    files = StaticFiles(directory=PACKAGE_DIRECTORY / directory)

    @router.get(index_route)
    @router.get(prefix + "/{path:path}")
    async def get_file(request: Request) -> Response:
        response = await files.get_response(request.path_params.get("path", "index.html"), request.scope)
        # With `no-cache`, a browser never mixes old and new modules after an upgrade.
        response.headers.update({"Cache-Control": "no-cache", "Content-Security-Policy": policy})
        return response


_add_page("/", "/viewer", "viewer/static", CONTENT_SECURITY_POLICY)
_add_page(
    "/docs",
    "/docs",
    "api/docs_static",
    f"{CONTENT_SECURITY_POLICY}; img-src 'self' data:; style-src 'self' 'unsafe-inline'",
)
