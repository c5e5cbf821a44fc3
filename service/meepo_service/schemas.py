"""The request and response schemas that the HTTP layer, the engine and the jobs share."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from meepo.inference.stored_labels import OUTPUT_OPTION_NAMES
from meepo.options import Options, Output
from meepo_service.problems import Problem


class SegmentQuery(Options):
    output: Output = Field("json", description="The response format. `same` is the uploaded file with labels added.")
    timeout: float | None = Field(None, gt=0, le=1e6, description="Seconds after which the request is cancelled.")
    tile_window: str | None = Field(
        None,
        pattern="^[1-9][0-9]{0,5},[1-9][0-9]{0,5}$",
        description="Label only this many columns and rows of tiles from the origin. The other points are context.",
    )

    @property
    def tile_counts(self) -> tuple[int, int] | None:
        """The columns and rows of `tile_window`."""
        columns, _, rows = (self.tile_window or "").partition(",")
        return (int(columns), int(rows)) if self.tile_window else None


class JobQuery(SegmentQuery):
    view: bool = Field(False, description="Also store the preview sample that the viewer draws.")


def _declare_override(name: str) -> Any:
    field = SegmentQuery.model_fields[name]
    return field.annotation | None, Field(None, description=field.description)  # type: ignore[operator]


# The options that may differ between the outputs of one job. None selects the job's own value.
ResultQuery = create_model(
    "ResultQuery",
    __config__=ConfigDict(extra="forbid"),
    **{name: _declare_override(name) for name in ("output", *OUTPUT_OPTION_NAMES)},
)


class ClassCount(BaseModel):
    id: int
    name: str
    count: int


class Summary(BaseModel):
    model: str
    model_version: str = Field("", description="A hash of the model's card and weights.")
    license: str
    points: int
    classes: list[ClassCount]
    las_classes: list[ClassCount] = Field([], description="The written LAS classes, if `classes` are not LAS classes.")
    kept: dict[int, int] = Field(description="By LAS class, the number of points that keep it in a LAS output.")
    changed: dict[int, int] = Field({}, description="By LAS class, the number of points that lose it in a LAS output.")
    assumed: dict[str, str]
    sources: dict[str, str] = Field({}, description="The origin of each assumed value: `option`, `file` or `guess`.")
    warnings: list[str]
    timings_ms: dict[str, float]


class Job(BaseModel):
    id: str
    status: Literal["queued", "running", "done", "failed"] = "queued"
    progress: float = Field(0, description="The fraction of the points that are labelled.")
    created_at: datetime
    expires_at: datetime | None = Field(None, description="When the finished job will be deleted.")
    format: str | None = Field(None, description="The format that `output` resolved to.")
    result: Summary | None = None
    error: Problem | None = None
