"""Admission control: every decision to accept or reject a request, except the jobs' disk quota (`jobs.quota`).

A request's cost is checked again whenever more of it is known: from the HTTP headers, during the upload, and when the
reader has counted the points.
"""

import shutil
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from meepo.errors import TooLargeError
from meepo.models.card import ModelCard
from meepo.models.registry import create_unknown_model_error
from meepo.utils.spill import MAX_IN_MEMORY_ROWS
from meepo_service.engine.spool import CHUNK_BYTES
from meepo_service.errors import DiskFullError, OverloadedError, UnavailableError
from meepo_service.settings import Settings

SMALL_REQUEST_MAX_BYTES, SMALL_REQUEST_MAX_POINTS = 1 << 20, 50_000
BYTES_PER_POINT = 60  # of memory, in addition to the file's size
SPILLED_CLOUD_BYTES = 400_000_000  # instead of those, if the points are in temporary files
DISK_BYTES_PER_POINT = 46
BYTES_PER_IN_FLIGHT_POINT, MAX_IN_FLIGHT_POINTS = 200, 2_000_000  # for the tiles that are being processed
# Unless it is alone, a request must leave this fraction of its memory free, so that smaller requests still fit.
HEADROOM_FRACTION = 0.1


@dataclass(frozen=True)
class RequestCost:
    """The size of a request, as far as it is known. The aliases are the keys in stored job records."""

    upload_bytes: Annotated[int, Field(alias="bytes")] = 0
    point_count: Annotated[int, Field(alias="points")] = 0
    extra_memory_bytes: int = 0  # for decompressed input and for rasters, which the point count does not predict

    @property
    def memory_bytes(self) -> int:
        if self.point_count > MAX_IN_MEMORY_ROWS:
            cloud_bytes = SPILLED_CLOUD_BYTES
        elif self.point_count == 0:  # not counted yet
            cloud_bytes = min(self.upload_bytes, SPILLED_CLOUD_BYTES)
        else:
            cloud_bytes = self.upload_bytes + BYTES_PER_POINT * self.point_count
        tile_bytes = BYTES_PER_IN_FLIGHT_POINT * min(self.point_count, MAX_IN_FLIGHT_POINTS)
        return cloud_bytes + tile_bytes + self.extra_memory_bytes

    @property
    def disk_bytes(self) -> int:
        """An estimate for the upload, the stored labels and the result."""
        return 2 * self.upload_bytes + DISK_BYTES_PER_POINT * self.point_count

    @property
    def is_small(self) -> bool:
        return self.upload_bytes <= SMALL_REQUEST_MAX_BYTES and self.point_count <= SMALL_REQUEST_MAX_POINTS


@dataclass(eq=False)
class RequestReservation:
    """The capacity that one admitted request holds. Its threads report progress and poll for cancellation here."""

    cost: RequestCost = RequestCost()
    progress: float = 0.0  # the fraction of the points that are labelled
    is_cancelled: bool = False

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError


class AdmissionController:
    """The reservations of the requests in progress. `len` returns their number."""

    def __init__(self, settings: Settings, cards: Mapping[str, ModelCard]) -> None:
        self._settings, self._cards = settings, cards
        self._reservations: list[RequestReservation] = []
        self._lock = threading.Lock()
        self.reserved_memory_bytes = 0
        self.is_draining = False  # set at shutdown, to reject new requests

    def __len__(self) -> int:
        return len(self._reservations)

    def admit_request(self, model: str | None, cost: RequestCost) -> RequestReservation:
        """Reserve capacity before the upload is read, or raise MeepoError. The reservation must be released."""
        self.check_accepting()
        if model is not None and model not in self._cards:
            raise create_unknown_model_error(model, self._cards)
        reservation = RequestReservation(cost)
        with self._lock:
            self.check_request_limit()
            self._check_capacity(reservation, cost, self.reserved_memory_bytes)
            self._reservations.append(reservation)
            self.reserved_memory_bytes += cost.memory_bytes
        return reservation

    def update_upload_cost(self, reservation: RequestReservation, cost: RequestCost) -> None:
        """Resize the reservation to `cost`, or raise MeepoError and leave it unchanged."""
        with self._lock:
            other_memory_bytes = self.reserved_memory_bytes - reservation.cost.memory_bytes
            self._check_capacity(reservation, cost, other_memory_bytes)
            self.reserved_memory_bytes = other_memory_bytes + cost.memory_bytes
            reservation.cost = cost

    def update_file_cost(self, reservation: RequestReservation, point_count: int, extra_memory_bytes: int) -> None:
        cost = replace(reservation.cost, point_count=point_count, extra_memory_bytes=extra_memory_bytes)
        self.update_upload_cost(reservation, cost)

    def release_reservation(self, reservation: RequestReservation) -> None:
        with self._lock:
            self._reservations.remove(reservation)
            self.reserved_memory_bytes -= reservation.cost.memory_bytes

    def check_accepting(self) -> None:
        if self.is_draining:
            raise UnavailableError("The server is shutting down. Retry after 1 s.")

    def check_request_limit(self) -> None:
        if len(self._reservations) >= (limit := self._settings.max_requests):
            raise OverloadedError(f"Concurrent request limit reached (max_requests={limit}). Retry after 1 s.")

    def check_size_limits(self, cost: RequestCost) -> None:
        """Raise TooLargeError if even an idle server could not process a request of this cost."""
        limits = (
            ("The upload has at least {:,} bytes", cost.upload_bytes, "max_upload_bytes"),
            ("The file has {:,} points", cost.point_count, "max_points"),
            ("The file needs an estimated {:,} bytes of memory", cost.memory_bytes, "max_memory_bytes"),
        )
        for template, value, setting_name in limits:
            if value > (limit := getattr(self._settings, setting_name)):
                raise TooLargeError(
                    f"{template.format(value)}, which exceeds {setting_name}={limit:,}. Split it into smaller files."
                )

    def _check_capacity(self, reservation: RequestReservation, cost: RequestCost, other_memory_bytes: int) -> None:
        self.check_size_limits(cost)
        settings = self._settings
        headroom_bytes = min(other_memory_bytes, cost.memory_bytes) * HEADROOM_FRACTION
        if other_memory_bytes + cost.memory_bytes + headroom_bytes > settings.max_memory_bytes:
            raise OverloadedError(
                f"The request needs an estimated {cost.memory_bytes:,} bytes of memory, and other requests hold "
                f"{other_memory_bytes:,} (max_memory_bytes={settings.max_memory_bytes:,}). Retry after 1 s."
            )
        if cost.is_small:
            return
        # Large requests are served round-robin, so each other one delays this one by at most this one's own size.
        delays_in_points = [
            min(cost.point_count, other.cost.point_count * (1 - other.progress))
            for other in self._reservations
            if other is not reservation and not other.cost.is_small
        ]
        if sum(delays_in_points) > settings.queue_points or 2 * len(delays_in_points) >= settings.max_requests:
            raise OverloadedError(
                f"The queue for large files is full: {sum(delays_in_points):,.0f} points are ahead "
                f"(queue_points={settings.queue_points:,}), in {len(delays_in_points)} requests "
                f"(limit: half of max_requests={settings.max_requests}). Retry after 1 s."
            )


def check_disk_space(cost: RequestCost, directory: Path) -> None:
    """Raise DiskFullError if an upload of more than one chunk exceeds the free space in `directory`."""
    if cost.upload_bytes > CHUNK_BYTES and cost.upload_bytes > shutil.disk_usage(directory).free:
        raise DiskFullError
