"""The `meepo` command. Each subcommand imports its dependencies when it runs, so that `--help` starts quickly."""

import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext

from meepo.errors import MeepoError
from meepo.utils.memory import configure_allocator
from meepo_service.cli.commands import run_serve
from meepo_service.cli.parser import build_parser
from meepo_service.cli.signals import exit_on_termination
from meepo_service.cli.terminal import print_error, print_status, print_warning


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, by default the process's arguments, and return its exit code."""
    arguments = build_parser().parse_args(argv)
    configure_allocator()
    is_server = arguments.handler is run_serve  # a server handles its own signals
    try:
        with nullcontext() if is_server else exit_on_termination(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print_warning(str(message))
            return int(arguments.handler(arguments) or 0)
    except (MeepoError, OSError) as error:
        print_error(error)
        return 1
    except MemoryError:
        print_status("meepo: Out of memory.")
        return 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130
