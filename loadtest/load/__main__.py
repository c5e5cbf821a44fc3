"""`make load`: run the load tests and print Markdown tables. MEEPO_TEST_DATA is the directory of real data."""

import argparse
import tempfile
from pathlib import Path

from loadtest.load.comparison import SERVER_COMMANDS, compare_servers
from loadtest.load.scenarios import measure_fairness, measure_overhead, measure_overload, run_soak_test
from loadtest.load.streams import measure_streams
from loadtest.load.viewer import measure_viewer
from loadtest.load.workload import build_workload
from loadtest.timing import describe_hardware
from meepo.utils.memory import configure_allocator

SCENARIO_NAMES = ("compare", "overload", "stream", "fairness", "viewer", "overhead", "soak")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtest.load", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIO_NAMES, default=SCENARIO_NAMES)
    parser.add_argument("--servers", nargs="+", choices=SERVER_COMMANDS, default=list(SERVER_COMMANDS))
    parser.add_argument("--loads", nargs="+", type=float, default=[0.3, 0.6, 0.9, 1.2])
    parser.add_argument("--rounds", type=int, default=1, help="Rounds of 200 requests at each load, and viewer runs.")
    parser.add_argument("--seconds", type=float, default=60, help="Duration of a stream at each rate.")
    parser.add_argument("--plot", type=Path, default=Path("load.png"))
    arguments = parser.parse_args()
    configure_allocator()
    print(describe_hardware())
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        workload = build_workload(directory) if {"compare", "overload"} & set(arguments.only) else []
        scenarios = {
            "overhead": lambda: measure_overhead(directory),
            "compare": lambda: compare_servers(
                workload, arguments.servers, arguments.loads, arguments.rounds, arguments.plot
            ),
            "overload": lambda: measure_overload(workload, arguments.rounds),
            "fairness": lambda: measure_fairness(directory),
            "stream": lambda: measure_streams(arguments.seconds),
            "viewer": lambda: measure_viewer(directory, arguments.rounds),
            "soak": lambda: run_soak_test(directory),
        }
        for name in arguments.only:
            print(f"\n`--only {name}`\n")
            for line in scenarios[name]():
                print(line, flush=True)


if __name__ == "__main__":
    main()
