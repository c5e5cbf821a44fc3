"""`make bench`: compare MEEPO with baselines, and print the median times as a Markdown table."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from loadtest.cut_survey import benchmark_cut_survey
from loadtest.exported import benchmark_onnx
from loadtest.formats import benchmark_formats
from loadtest.latency import benchmark_startup, benchmark_sweep
from loadtest.markdown import format_header, format_row
from loadtest.memory import benchmark_memory
from loadtest.paper import benchmark_paper_preset
from loadtest.precisions import benchmark_dtypes
from loadtest.products import benchmark_product_accuracy, benchmark_products
from loadtest.surveys import benchmark_surveys
from loadtest.timing import DATA_DIRECTORY, ResultRow, describe_hardware
from loadtest.training import benchmark_training

BENCHMARKS: dict[str, Callable[[Path, int], Iterator[ResultRow]]] = {
    "surveys": benchmark_surveys,
    "cut-survey": benchmark_cut_survey,
    "products": benchmark_products,
    "product-accuracy": benchmark_product_accuracy,
    "sweep": benchmark_sweep,
    "start": benchmark_startup,
    "precisions": benchmark_dtypes,
    "paper": benchmark_paper_preset,
    "training": benchmark_training,
    "exported": benchmark_onnx,
    "formats": benchmark_formats,
    "memory": benchmark_memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtest", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
    parser.add_argument("--data", type=Path, default=DATA_DIRECTORY, help="The directory of real data.")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print(describe_hardware(), end="\n\n")
    print(format_header("Workload", "MEEPO", "Baseline", "Baseline result", "Comparison"))
    for name in arguments.only:
        for cells in BENCHMARKS[name](arguments.data, arguments.runs):
            print(format_row(*cells), flush=True)


if __name__ == "__main__":
    main()
