"""Fill Numba's cache by running the server's warm-up, so that no request waits for it. Exit with 1 on failure."""

import sys
import tempfile
from pathlib import Path

import meepo
from meepo.io.registry import OUTPUT_FORMATS
from meepo.synthetic.aerial import generate_town
from meepo_service.engine.engine import Engine
from meepo_service.settings import Settings


def warm_up_outputs() -> None:
    """Compile the writer of every output. A server does that on first use, to keep its start-up short."""
    result = meepo.segment(generate_town(size=56, density=2), keep="none", confidence=True, height=True, device="cpu")
    with tempfile.TemporaryDirectory(prefix="meepo-") as directory:
        for name, entry in OUTPUT_FORMATS.items():
            if entry.has_classification:
                result.write_output(Path(directory, name), name)


if __name__ == "__main__":
    engine = Engine(Settings(device="cpu"))
    engine.warm_up()
    failure = engine.has_failed or engine.devices[0].fallback_reason
    engine.close()
    warm_up_outputs()
    sys.exit(failure or 0)
