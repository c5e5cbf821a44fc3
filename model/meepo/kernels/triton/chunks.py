"""The recurrence `h = decay * h + drive`, computed in parallel chunks over packed clouds.

Each chunk is reduced to one decay and one drive. `carry_states` runs the recurrence over those, which gives each
chunk's entry state, and then all chunks are scanned in parallel. A chunk has three lanes for each of the two scan
directions: one for the unit-stride scan, and one each for the even and the odd positions of the 2-strided scan.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel
from meepo.kernels.triton.matrix_tiles import load_indices, load_tile, store_tile
from meepo.kernels.types import CurveOrder
from meepo.kernels.weight_cache import TensorCache

CHUNK_SIZE = tl.constexpr(16)  # positions along the curve
GROUP_CHUNKS = tl.constexpr(16)  # chunks that one program scans in parallel
LANE_COUNT = tl.constexpr(6)
CARRY_CHUNKS, CARRY_CHANNELS = tl.constexpr(512), tl.constexpr(8)  # per iteration of `_carry_kernel`

_padded_rows_cache = TensorCache[Tensor]()  # keyed by `CurveOrder.rows`


def get_padded_rows(order: CurveOrder) -> Tensor:
    """Return the row at each position along the curve, or -1 for padding. The result is cached for each order.

    Each cloud starts at a chunk boundary, so that its result does not depend on the other clouds in the batch, and is
    followed by an empty chunk, so that the convolution does not cross between clouds. The length is a whole number of
    groups plus one spare chunk.
    """
    if (padded_rows := _padded_rows_cache.get(order.rows)) is None:
        cloud_count = len(order.bounds) - 1
        group_count = count_blocks(len(order.rows) // CHUNK_SIZE.value + 2 * cloud_count, GROUP_CHUNKS.value)
        position_count = (group_count * GROUP_CHUNKS.value + 1) * CHUNK_SIZE.value
        padded_rows = _padded_rows_cache[order.rows] = order.rows.new_empty(position_count, dtype=torch.int32)
        grid = (group_count + 1,)
        launch_kernel(
            _pad_rows_kernel, grid, *order, padded_rows, position_count, cloud_count, cloud_count.bit_length()
        )
    return padded_rows


def carry_states(decays: Tensor, drives: Tensor, bounds: Tensor, *, reverse: bool, restart: bool) -> Tensor:
    """Return each chunk's entry state. With `reverse`, each scan runs opposite to its direction.

    `decays`, `drives` and the result are (chunks, LANE_COUNT, channels). `restart` is as for `Backend.scan_variant`.
    """
    entry_states, hidden_size = torch.empty_like(drives), drives.shape[2]
    grid = len(bounds) - 1, hidden_size // CARRY_CHANNELS.value, 4
    arguments = decays, drives, bounds, entry_states, hidden_size, int(restart)
    launch_kernel(_carry_kernel, grid, *arguments, REVERSE=int(reverse), num_warps=8)
    return entry_states


@triton.jit
def _locate_cloud(bounds, cloud):
    """Return a cloud's first chunk, first index in the order and voxel count, without host synchronization."""
    first_index, end = tl.load(bounds + cloud).to(tl.int32), tl.load(bounds + cloud + 1).to(tl.int32)
    return first_index // CHUNK_SIZE + 2 * cloud, first_index, end - first_index


@jit_kernel
def _pad_rows_kernel(rows, bounds, padded_rows, position_count, cloud_count, bisection_steps):
    position = tl.program_id(0) * GROUP_CHUNKS * CHUNK_SIZE + tl.arange(0, GROUP_CHUNKS * CHUNK_SIZE)
    cloud = tl.zeros_like(position)
    for step in range(bisection_steps):
        candidate = tl.minimum(cloud + (1 << bisection_steps - 1 - step), cloud_count - 1)
        cloud = tl.where(_locate_cloud(bounds, candidate)[0] <= position // CHUNK_SIZE, candidate, cloud)
    chunk, first_index, voxel_count = _locate_cloud(bounds, cloud)
    index_in_cloud = position - chunk * CHUNK_SIZE
    row = load_indices(rows, tl.where(index_in_cloud < voxel_count, first_index + index_in_cloud, -1))
    tl.store(padded_rows + position, row, position < position_count)


@jit_kernel
def _carry_kernel(decays, drives, bounds, entry_states, hidden_size, restart, REVERSE: tl.constexpr):
    """Run one scan over one cloud. The 2-strided scan visits each chunk twice: even positions, then odd ones."""
    direction, stride = tl.program_id(2) // 2, tl.program_id(2) % 2 + 1
    channel = tl.program_id(1) * CARRY_CHANNELS + tl.arange(0, CARRY_CHANNELS)
    chunk, _, voxel_count = _locate_cloud(bounds, tl.program_id(0))
    chunk_count = (voxel_count + CHUNK_SIZE - 1) // CHUNK_SIZE
    traversal = chunk * LANE_COUNT + 3 * direction + stride - 1, chunk_count, stride * chunk_count, direction != REVERSE
    state = tl.zeros((1, CARRY_CHANNELS), tl.float32)
    for first_visit in range(0, stride * chunk_count, CARRY_CHUNKS):
        visit = first_visit + tl.arange(0, CARRY_CHUNKS)
        # Lane -1 loads zeros, which reset the state. Without `restart`, that happens only at visit 0.
        previous_lane = tl.where(visit == restart * chunk_count, -1, _get_lane(visit - 1, *traversal))
        transitions = (
            load_tile(decays, previous_lane, channel, hidden_size),
            load_tile(drives, previous_lane, channel, hidden_size),
        )
        total_decay, total_drive = tl.associative_scan(transitions, 0, _compose_transitions)
        states = total_decay * state + total_drive
        store_tile(entry_states, _get_lane(visit, *traversal), channel, hidden_size, states)
        state = tl.sum(tl.where((visit == first_visit + CARRY_CHUNKS - 1)[:, None], states, 0), 0)[None, :]


@triton.jit
def _get_lane(visit, first_lane, chunk_count, visit_count, is_reversed):
    index = tl.where(is_reversed, visit_count - 1 - visit, visit)
    lane = first_lane + tl.where(index < chunk_count, index * LANE_COUNT, (index - chunk_count) * LANE_COUNT + 1)
    return tl.where((visit >= 0) & (visit < visit_count), lane, -1)


@triton.jit
def _compose_transitions(decay, drive, next_decay, next_drive):
    return decay * next_decay, drive * next_decay + next_drive
