"""The tile loop that the library and the service share: batch the tiles, run the network, and yield the predictions."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from meepo.inference.predictor import AnyTile, Prediction
from meepo.preprocessing.tiling import TileKey
from meepo.utils.threads import get_core_count, map_with_prefetch

PredictBatch = Callable[[list[AnyTile]], list[Prediction]]

# By device type: smaller tiles are batched up to this size, which amortizes the fixed cost of a forward pass.
MIN_BATCH_POINTS = {"cpu": 1 << 15, "cuda": 1 << 19}


def count_concurrent_batches(device_type: str) -> int:
    """A GPU computes one batch while the next one is uploaded. On a CPU, one batch scales to about four cores."""
    return 2 if device_type == "cuda" else min(get_core_count(), 2 + get_core_count() // 4)


def prefetch_tiles(
    prepare_tile: Callable[[TileKey], AnyTile], keys: Iterable[TileKey], device_type: str
) -> Iterator[AnyTile]:
    """Yield the tiles in the order of `keys`. Background threads prepare the next ones while the network runs."""
    thread_count = get_core_count() if device_type == "cuda" else max(1, get_core_count() // 4)
    return map_with_prefetch(prepare_tile, keys, thread_count)


def predict_tiles(
    tiles: Iterable[AnyTile], predict_batch: PredictBatch, device_type: str = "cpu", *, is_concurrent: bool = True
) -> Iterator[tuple[AnyTile, Prediction]]:
    """Yield each tile with its prediction, in order. `device_type` selects the size and the concurrency of batches."""

    def predict_pairs(batch: list[AnyTile]) -> Iterator[tuple[AnyTile, Prediction]]:
        return zip(batch, predict_batch(batch), strict=True)

    batches = _batch_tiles(tiles, MIN_BATCH_POINTS[device_type])
    thread_count = count_concurrent_batches(device_type) if is_concurrent else 1
    return chain.from_iterable(
        map_with_prefetch(predict_pairs, batches, thread_count) if thread_count > 1 else map(predict_pairs, batches)
    )


def _batch_tiles(tiles: Iterable[AnyTile], min_batch_points: int) -> Iterator[list[AnyTile]]:
    batch: list[AnyTile] = []
    for tile in tiles:
        batch.append(tile)
        if sum(tile.point_count for tile in batch) >= min_batch_points:
            yield batch
            batch = []
    if batch:
        yield batch
