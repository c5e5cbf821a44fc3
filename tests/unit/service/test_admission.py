"""Admission control."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meepo.errors import TooLargeError
from meepo_service.engine.admission import AdmissionController, RequestCost
from meepo_service.errors import OverloadedError
from meepo_service.settings import Settings

CROP, SWEEP, SURVEY = RequestCost(80_000, 5000), RequestCost(2_000_000, 120_000), RequestCost(100_000_000, 25_000_000)


def fill_to_capacity(cost, **limits):
    admission = AdmissionController(Settings(**limits), cards={})
    with suppress(OverloadedError):
        while True:
            admission.admit_request(None, cost)
    return admission


@given(st.lists(st.tuples(st.integers(0, 10**8), st.integers(0, 10**7), st.booleans()), max_size=30))
def test_admitted_requests_never_exceed_the_limits(steps):
    admission, reservations = AdmissionController(Settings(max_memory_bytes=10**9, max_requests=6), cards={}), []
    for upload_bytes, point_count, releases_oldest in steps:
        with suppress(OverloadedError, TooLargeError):
            reservations.append(admission.admit_request(None, RequestCost(upload_bytes)))
            admission.update_file_cost(reservations[-1], point_count, upload_bytes // 2)
        if releases_oldest and reservations:
            admission.release_reservation(reservations.pop(0))
        assert (
            admission.reserved_memory_bytes
            == sum(reservation.cost.memory_bytes for reservation in reservations)
            <= 10**9
        )
        assert len(admission) == len(reservations) <= 6


@pytest.mark.parametrize(
    ("cost", "limits", "expected_count"),
    [
        (SURVEY, {"max_memory_bytes": 2 * SURVEY.memory_bytes}, 1),
        (SURVEY, {"max_memory_bytes": 10**12}, 3),  # limited by queue_points
        (SWEEP, {"max_memory_bytes": 10**12}, 64),  # limited by max_requests
    ],
)
def test_large_requests_leave_capacity_for_a_small_one(cost, limits, expected_count):
    admission = fill_to_capacity(cost, **limits)
    assert len(admission) == expected_count
    admission.admit_request(None, CROP)


def test_a_national_tile_is_within_the_default_limits_of_a_small_server():
    settings = Settings(max_memory_bytes=1_500_000_000)
    admission, cost = AdmissionController(settings, cards={}), RequestCost(6_000_000_000, 200_000_000)
    reservation = admission.admit_request(None, RequestCost(cost.upload_bytes))
    admission.update_upload_cost(reservation, cost)
    assert cost.disk_bytes < settings.max_jobs_bytes
    with pytest.raises(TooLargeError, match="max_points"):
        admission.update_file_cost(reservation, 300_000_000, 0)


def test_a_file_that_needs_all_the_memory_is_admitted_alone():
    assert len(fill_to_capacity(SURVEY, max_memory_bytes=SURVEY.memory_bytes)) == 1
