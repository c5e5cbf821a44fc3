"""`meepo serve` with fault injection. A fault is active while a file of its name exists in $FAULTS_DIRECTORY."""

import errno
import os
import signal
import sys
import time
from pathlib import Path

# A cloud with this many points always raises, crashes its worker, or runs out of memory.
RAISING_POINT_COUNT, CRASHING_POINT_COUNT, OUT_OF_MEMORY_POINT_COUNT = 777, 778, 779


def inject_network_faults(faults_directory):
    import torch

    from meepo.inference.predictor import Predictor
    from meepo.kernels.cpu import CpuBackend

    predict, linear = Predictor.predict, CpuBackend.linear

    def predict_with_faults(model, batch, **options):
        point_counts = [tile.point_count for tile in batch]
        while (flag := faults_directory / ("block-large" if max(point_counts) > 20_000 else "block-small")).exists():
            (faults_directory / f"blocked-{os.urandom(4).hex()}").touch()
            while flag.exists():
                time.sleep(0.01)
        if (faults_directory / "device-lost").exists():
            raise RuntimeError("CUDA error: unspecified launch failure")
        if OUT_OF_MEMORY_POINT_COUNT in point_counts or (len(batch) > 1 and (faults_directory / "low-memory").exists()):
            raise torch.OutOfMemoryError
        if RAISING_POINT_COUNT in point_counts:
            raise IndexError("injected failure on this cloud")
        if CRASHING_POINT_COUNT in point_counts:
            raise SystemExit
        return predict(model, batch, **options)

    Predictor.predict = predict_with_faults
    if (faults_directory / "wrong-kernels").exists():
        CpuBackend.linear = lambda *arguments: -linear(*arguments)


def inject_disk_faults(faults_directory):
    from meepo.result import Result
    from meepo_service.jobs.store import JobStore

    def add_disk_fault(owner, name, fault):
        method = getattr(owner, name)

        def call_with_fault(*arguments):
            if (faults_directory / fault).exists():
                (faults_directory / f"blocked-{os.urandom(4).hex()}").touch()
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return method(*arguments)

        setattr(owner, name, call_with_fault)

    add_disk_fault(Result, "write_output", "disk-full-at-output")
    add_disk_fault(JobStore, "write_final_record", "disk-full-at-record")


def inject_codec_faults(faults_directory):
    from meepo_service.engine import codec_pool

    capture_outcome = codec_pool._capture_outcome

    def capture_outcome_with_faults(*arguments):
        if (faults_directory / "codec-crash").exists():
            os.kill(os.getpid(), signal.SIGKILL)
        if (faults_directory / "codec-hang").exists():
            (faults_directory / "blocked-codec").touch()
            time.sleep(600)
        return capture_outcome(*arguments)

    codec_pool._capture_outcome = capture_outcome_with_faults


if __name__ == "__mp_main__":
    inject_codec_faults(Path(os.environ["FAULTS_DIRECTORY"]))

if __name__ == "__main__":
    from meepo_service.cli import main

    inject_network_faults(Path(os.environ["FAULTS_DIRECTORY"]))
    inject_disk_faults(Path(os.environ["FAULTS_DIRECTORY"]))
    sys.exit(main(["serve", "--port", "0", *sys.argv[1:]]))
