"""Thread priorities on busy cores: first the event loop, then small requests, then large requests."""

import os
import sys

# A difference of 5 leaves large requests a third of a small one's CPU weight, so that they still make progress.
SMALL_REQUEST_NICENESS, LARGE_REQUEST_NICENESS = 3, 8


def lower_thread_priority(niceness: int) -> None:
    """Set the niceness of this thread and those that it starts, relative to the process. Only Linux supports this."""
    if sys.platform == "linux":
        target_niceness = os.getpriority(os.PRIO_PROCESS, os.getpid()) + niceness
        os.setpriority(os.PRIO_PROCESS, 0, max(target_niceness, os.getpriority(os.PRIO_PROCESS, 0)))
