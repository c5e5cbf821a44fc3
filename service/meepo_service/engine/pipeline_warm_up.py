"""The warm-up of the pipelines, which compiles the stages around the network and starts every codec process."""

import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from meepo.io import read, save_unlabelled
from meepo.synthetic.aerial import generate_town
from meepo_service.engine.admission import AdmissionController, RequestReservation
from meepo_service.engine.pipeline import Pipeline
from meepo_service.engine.spool import UPLOAD_FILENAME
from meepo_service.metrics import Metrics
from meepo_service.schemas import SegmentQuery
from meepo_service.settings import Settings


def warm_up_pipelines(pipelines: Iterable[Pipeline]) -> None:
    """Process a generated LAZ file with each pipeline, without affecting its request metrics or reservations."""
    default_settings = Settings.model_construct()  # the configured limits may be too low for the generated file
    with tempfile.TemporaryDirectory(prefix="meepo-") as directory_name:
        directory = Path(directory_name)
        (text_path := directory / "table").write_text("x y z\n1 2 3\n")
        read(text_path)  # imports Arrow
        save_unlabelled(generate_town(size=56, density=2), laz_path := directory / "town.laz")
        laz_path.rename(directory / UPLOAD_FILENAME)
        for pipeline in pipelines:
            query = SegmentQuery(model=next(iter(pipeline.cards)), output="same")
            isolated = pipeline._replace(
                settings=default_settings,
                admission=AdmissionController(default_settings, pipeline.cards),
                metrics=Metrics([], []),
            )
            for _ in range(0, len(pipeline.executors.codec_pool), 2):  # each request uses at least two processes
                request = partial(isolated.process_request, RequestReservation(), directory, query)
                pipeline.executors.submit_request(request).result()
