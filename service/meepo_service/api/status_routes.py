"""The routes that describe the server: its models, liveness, readiness and metrics."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, ConfigDict, Field

from meepo_service.engine.engine import Engine
from meepo_service.errors import UnavailableError

router = APIRouter()


# The names and docstrings of these classes are public, in the OpenAPI document.
class CardClass(BaseModel):
    """A class that a model predicts."""

    model_config = ConfigDict(extra="allow")

    id: int = Field(description="The label of a point of this class.")
    name: str
    colour: str
    las_code: int = Field(description="The class that is written to a LAS file.")


class Card(BaseModel):
    """A model's description."""

    model_config = ConfigDict(extra="allow")

    name: str
    model_version: str = Field(description="A hash of the model's card and weights.")
    description: str
    scene: str = Field(description="The scene type for which the model is selected automatically.")
    license: str
    classes: list[CardClass]
    format_version: int
    inputs: dict[str, Any] = Field(description="The preprocessing that the model expects.")
    network: dict[str, Any]
    training: dict[str, Any] = Field(description="The data and the recipe.")
    labels: dict[str, Any] = Field(description="How labelled data is read and scored.")
    accuracy: dict[str, Any]


class Alive(BaseModel):
    """The server's liveness."""

    status: str = "alive"


class Serving(BaseModel):
    """The kernels and the batch size limit of one device."""

    device: str
    kernels: str
    fallback: str | None = Field(description="Why the reference kernels replaced the selected ones, or null.")
    batch_voxels: int


class Ready(Serving):
    """The server's readiness. The top-level fields describe the first device, and `devices` lists all of them."""

    status: str = "ready"
    devices: list[Serving]


@router.get("/models", name="list_models")
async def list_models(request: Request) -> list[Card]:
    """Return the card of each served model."""
    engine: Engine = request.app.state.engine
    return [Card(**card.to_dict(with_version=True)) for card in engine.cards.values()]


@router.get("/healthz", name="check_liveness")
async def check_liveness(request: Request) -> Alive:
    """Return 200 if the server is alive and inference works on every device, and 503 otherwise."""
    engine: Engine = request.app.state.engine
    if not engine.is_healthy:
        raise UnavailableError("Inference is failing on a device. See the server log for the cause.")
    return Alive()


@router.get("/readyz", name="check_readiness")
async def check_readiness(request: Request) -> Ready:
    """Return 200 if the kernels are verified and compiled and the server accepts requests, and 503 otherwise."""
    engine: Engine = request.app.state.engine
    await check_liveness(request)
    engine.admission.check_accepting()
    if request.app.state.is_stopping:
        raise UnavailableError("The server is about to shut down.")
    if not engine.is_ready:
        raise UnavailableError("The server is compiling its kernels. Retry after 1 s.")
    devices = [
        Serving(
            device=str(device.torch_device),
            kernels=device.backend_name,
            fallback=device.fallback_reason,
            batch_voxels=device.batch_point_limit,
        )
        for device in engine.devices
    ]
    return Ready(**devices[0].model_dump(), devices=devices)


@router.get("/metrics", name="get_metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    """Return the metrics in the Prometheus text format."""
    engine: Engine = request.app.state.engine
    return Response(generate_latest(engine.metrics.registry), media_type=CONTENT_TYPE_LATEST)
