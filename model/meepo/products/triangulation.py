"""Incremental Delaunay triangulation of raster cells, in expected linear time after one sort.

Triangle t has the half-edges 3t, 3t + 1 and 3t + 2, counter-clockwise. `origins[edge]` is the vertex that a half-edge
starts at, and `twins[edge]` the opposite half-edge, or -1.
"""

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline

ENCLOSING_VERTEX_COUNT = 3  # the first vertices form a triangle around all the others
# Raster cells are often cocircular. A slightly sheared metric breaks these ties independently of the insertion order,
# so that adjacent files get the same triangles.
METRIC_XX, METRIC_XY = 1 + np.pi / 1e4, np.e / 1e4


def triangulate_cells(rows: Array, columns: Array) -> tuple[Array, Array, Array]:
    """Return the vertices as (column, row), the `origins` and the `twins` of the triangulation of distinct cells."""
    # Insert random subsets of increasing size, which bounds the edge flips, each along a serpentine path.
    levels = np.random.default_rng(0).geometric(0.75, len(rows)).clip(max=15)
    bands = rows >> (levels + 1)
    order = np.argsort((-levels << 58) + (bands << 30) + np.where(bands & 1, -columns, columns))
    distance = 64 * (max(rows.max(), columns.max()) + 1)
    enclosing = np.array([[-1, -1], [2, -1], [-1, 2]]) * distance
    vertices = np.concatenate([enclosing, np.column_stack([columns[order], rows[order]])], dtype=np.float64)
    return vertices, *_insert_vertices(vertices)


@jit_inline
def compute_edge_area(vertices: Array, origins: Array, edge: int, x: float, y: float) -> float:
    """Return twice the signed area between `edge` and (x, y), which is positive on the side of the edge's triangle."""
    start, end = origins[edge], origins[_get_next_edge(edge)]
    return (vertices[start, 0] - x) * (vertices[end, 1] - y) - (vertices[start, 1] - y) * (vertices[end, 0] - x)


@jit_inline
def find_triangle(vertices: Array, origins: Array, twins: Array, edge: int, x: float, y: float) -> int:
    """Return the first half-edge of the triangle that contains (x, y), by walking from the triangle of `edge`."""
    passed_count = 0
    while passed_count < 3:
        if compute_edge_area(vertices, origins, edge, x, y) < 0:
            edge, passed_count = twins[edge], 0
        edge, passed_count = _get_next_edge(edge), passed_count + 1
    return edge - edge % 3


@jit_inline
def find_nearest_vertex(vertices: Array, origins: Array, twins: Array, edge: int, x: float, y: float) -> int:
    """Return the vertex nearest to (x, y), by a greedy walk from the origin of `edge`, which must not be enclosing.

    The walk cannot stop early: in a Delaunay triangulation, every other vertex has a neighbour that is nearer.
    """
    vertex, last_edge, current_edge = origins[edge], -1, edge
    first_edge, min_distance = edge, _measure_distance(vertices, vertex, x, y)
    while last_edge != first_edge:
        next_edge = _get_next_edge(current_edge)
        distance = _measure_distance(vertices, origins[next_edge], x, y)
        if distance < min_distance and origins[next_edge] >= ENCLOSING_VERTEX_COUNT:
            vertex, min_distance = origins[next_edge], distance
            current_edge, first_edge, last_edge = next_edge, next_edge, -1
        else:
            current_edge = last_edge = twins[_get_next_edge(next_edge)]  # the next half-edge around `vertex`
    return int(vertex)


@jit_inline
def _measure_distance(vertices: Array, vertex: int, x: float, y: float) -> float:
    """Return the squared distance from `vertex` to (x, y) in the sheared metric."""
    dx, dy = vertices[vertex, 0] - x, vertices[vertex, 1] - y
    return METRIC_XX * dx * dx + METRIC_XY * dx * dy + dy * dy


@jit
def _insert_vertices(vertices: Array) -> tuple[Array, Array]:
    origins = np.arange(3 * (2 * len(vertices) - 5), dtype=np.int32)
    twins = np.full(len(origins), -1, np.int32)
    pending_edges = np.empty(len(vertices) + 3, np.int32)  # opposite to the new vertex, and possibly not Delaunay
    edge = 0
    for vertex in range(ENCLOSING_VERTEX_COUNT, len(vertices)):
        edge = find_triangle(vertices, origins, twins, edge, vertices[vertex, 0], vertices[vertex, 1])
        second, third = 6 * vertex - 15, 6 * vertex - 12
        _split_triangle(origins, twins, vertex, edge, second, third)
        pending_edges[0], pending_edges[1], pending_edges[2], pending_count = edge, second, third, 3
        while pending_count:
            pending_count -= 1
            edge = pending_edges[pending_count]
            twin = twins[edge]
            if twin >= 0 and _is_in_circumcircle(vertices, origins, twin, vertex):
                pending_edges[pending_count + 1] = _flip_edge(origins, twins, edge)
                pending_count += 2
    return origins, twins


@jit_inline
def _get_next_edge(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@jit_inline
def _link_edges(twins: Array, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin >= 0:
        twins[twin] = edge


@jit_inline
def _split_triangle(origins: Array, twins: Array, vertex: int, first: int, second: int, third: int) -> None:
    """Split triangle `first` at `vertex` into itself and two new ones. The first half-edge of each is the outer one."""
    a, b, c = origins[first], origins[first + 1], origins[first + 2]
    origins[first + 2] = vertex
    origins[second], origins[second + 1], origins[second + 2] = b, c, vertex
    origins[third], origins[third + 1], origins[third + 2] = c, a, vertex
    _link_edges(twins, second, twins[first + 1])
    _link_edges(twins, third, twins[first + 2])
    _link_edges(twins, first + 1, second + 2)
    _link_edges(twins, second + 1, third + 2)
    _link_edges(twins, third + 1, first + 2)


@jit_inline
def _flip_edge(origins: Array, twins: Array, edge: int) -> int:
    """Replace `edge` by the other diagonal. The apex is then opposite to `edge` and to the half-edge returned."""
    twin = twins[edge]
    previous, twin_previous = _get_next_edge(_get_next_edge(edge)), _get_next_edge(_get_next_edge(twin))
    origins[edge], origins[twin] = origins[twin_previous], origins[previous]
    _link_edges(twins, edge, twins[twin_previous])
    _link_edges(twins, twin, twins[previous])
    _link_edges(twins, previous, twin_previous)
    return _get_next_edge(twin)


@jit_inline
def _is_in_circumcircle(vertices: Array, origins: Array, edge: int, vertex: int) -> bool:
    """Return whether `vertex` lies inside the circumcircle of the triangle of `edge`."""
    x, y, determinant = vertices[vertex, 0], vertices[vertex, 1], 0.0
    for _ in range(3):
        squared_distance = _measure_distance(vertices, origins[edge], x, y)
        edge = _get_next_edge(edge)
        determinant += squared_distance * compute_edge_area(vertices, origins, edge, x, y)
    return determinant > 0
