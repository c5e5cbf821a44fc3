"""Check the Triton kernels on this machine's GPU: parity with the reference kernels, then latency and memory."""

import argparse
import faulthandler
import sys
from pathlib import Path

from meepo.errors import MeepoError
from meepo.gpu.check import WORKLOADS, run_check
from meepo.kernels import create_backend
from meepo.utils.memory import configure_allocator

TIMEOUT_SECONDS = 580  # the process then exits, even within a step


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m meepo.gpu", description=__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N, or cpu to test the check itself")
    parser.add_argument("--size", choices=WORKLOADS, default="full", help="the workload; small tests the check itself")
    parser.add_argument("-o", "--output", type=Path, default=Path("gpu-check.json"), help="the JSON report's path")
    options = parser.parse_args(arguments)
    try:
        device, kernels = create_backend(options.device, "cpu" if options.device == "cpu" else "triton")
        options.output.touch()
    except (MeepoError, OSError) as error:
        parser.error(str(error))
    return 0 if run_check(kernels, device, options.size, options.output) else 1


if __name__ == "__main__":
    faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True)
    configure_allocator()
    sys.exit(main())
