"""Running the `meepo` command in the test's process."""

from meepo_service.cli import main


def run_command(capsys, command_line):
    """Run `command_line`, whose arguments are separated by spaces, and return (exit code, stdout, stderr)."""
    try:
        exit_code = main(command_line.split(" "))
    except SystemExit as system_exit:
        exit_code = system_exit.code
    return exit_code, *capsys.readouterr()
