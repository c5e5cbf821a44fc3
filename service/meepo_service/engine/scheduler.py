"""The batching policy: a round-robin queue of requests. It uses no threads, no clock and no I/O."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class QueueEntry[Payload]:
    request: Hashable
    batch_key: Hashable  # only entries with equal keys share a batch
    point_count: int
    payload: Payload


class Scheduler[Payload]:
    """A served request moves to the back of the queue, so a large file's tiles interleave with other requests."""

    def __init__(self) -> None:
        self.point_count = 0  # of all queued entries
        self._entries_by_request: dict[Hashable, deque[QueueEntry[Payload]]] = {}
        self._last_served_requests: list[Hashable] = []

    def __bool__(self) -> bool:
        return bool(self._entries_by_request)

    def add_entry(self, entry: QueueEntry[Payload]) -> None:
        self._entries_by_request.setdefault(entry.request, deque()).append(entry)
        self.point_count += entry.point_count

    def remove_request(self, request: Hashable) -> list[QueueEntry[Payload]]:
        """Remove and return the queued entries of `request`."""
        entries = list(self._entries_by_request.pop(request, ()))
        self.point_count -= sum(entry.point_count for entry in entries)
        return entries

    def pop_batch(self, point_limit: int) -> list[QueueEntry[Payload]]:
        """Remove and return entries with one batch key, up to `point_limit`. The first entry may exceed the limit."""
        # The last batch's requests move back only now, behind the requests that arrived while it ran.
        for request in self._last_served_requests:
            if request in self._entries_by_request:
                self._entries_by_request[request] = self._entries_by_request.pop(request)
        batch: list[QueueEntry[Payload]] = []
        remaining_points, candidates = point_limit, deque(self._entries_by_request)
        while candidates:
            request = candidates.popleft()
            entries = self._entries_by_request[request]
            if batch and (entries[0].batch_key != batch[0].batch_key or entries[0].point_count > remaining_points):
                continue
            batch.append(entries.popleft())
            remaining_points -= batch[-1].point_count
            if entries:
                candidates.append(request)
            else:
                del self._entries_by_request[request]
        self._last_served_requests = [entry.request for entry in batch]
        self.point_count -= point_limit - remaining_points
        return batch
