from hypothesis import given
from hypothesis import strategies as st

from meepo_service.engine.scheduler import QueueEntry, Scheduler
from meepo_service.engine.tile_queue import TileQueue


def add_entries(scheduler, request, *point_counts, model="aerial"):
    for index, point_count in enumerate(point_counts):
        scheduler.add_entry(QueueEntry(request, model, point_count, f"{request}{index}"))


def pop_payloads(scheduler):
    return [entry.payload for entry in scheduler.pop_batch(100)]


def test_a_single_request_does_not_wait_for_a_full_batch():
    add_entries(scheduler := Scheduler(), "a", 1)
    assert pop_payloads(scheduler) == ["a0"]


def test_batches_fill_by_points_not_by_count():
    scheduler = Scheduler()
    for request in range(25):
        add_entries(scheduler, request, 5)
    assert [len(pop_payloads(scheduler)) for _ in range(3)] == [20, 5, 0]


def test_a_small_request_is_served_before_a_large_files_next_tile():
    add_entries(scheduler := Scheduler(), "large", 150, 150, 150)
    assert pop_payloads(scheduler) == ["large0"]
    add_entries(scheduler, "small", 5)
    assert pop_payloads(scheduler) == ["small0"]


def test_a_stream_of_small_requests_does_not_starve_a_large_file():
    add_entries(scheduler := Scheduler(), "large", 150, 150, 150)
    served = []
    for request in range(6):
        add_entries(scheduler, request, 5)
        served += pop_payloads(scheduler)
    assert "large2" in served


def test_on_a_gpu_a_small_request_waits_for_one_batch_regardless_of_the_number_of_large_requests():
    queue = TileQueue()
    schedulers = [queue.small_requests, queue.large_requests]
    for request in "abc":
        add_entries(queue.large_requests, request, 150, 150)
    for index, large_payload in enumerate(["a0", "b0", "c0", "a1"]):
        add_entries(queue.small_requests, index, 5)
        assert [queue.pop_batch(schedulers, 100), queue.pop_batch(schedulers, 100)] == [[f"{index}0"], [large_payload]]


def test_a_removed_request_leaves_the_queue():
    add_entries(scheduler := Scheduler(), "a", 10, 20)
    add_entries(scheduler, "b", 5)
    scheduler.remove_request("a")
    assert (scheduler.point_count, pop_payloads(scheduler)) == (5, ["b0"])


@given(st.lists(st.tuples(st.sampled_from("xy"), st.lists(st.integers(1, 150), min_size=1, max_size=5)), max_size=9))
def test_every_entry_is_served_once_in_batches_of_one_model_within_the_limit(requests):
    scheduler, served = Scheduler(), []
    for request, (model, point_counts) in enumerate(requests):
        add_entries(scheduler, request, *point_counts, model=model)
    while scheduler:
        batch = scheduler.pop_batch(100)
        assert len({entry.batch_key for entry in batch}) == 1
        assert len(batch) == 1 or sum(entry.point_count for entry in batch) <= 100
        served += batch
    assert scheduler.point_count == 0
    for request, (_, point_counts) in enumerate(requests):
        assert [entry.point_count for entry in served if entry.request == request] == point_counts
