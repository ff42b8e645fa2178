"""The entry point: runs a command, and turns a user's mistake into a message and exit code 2."""

import sys
from collections.abc import Sequence

from cyclopts import CycloptsError

from beepwise.cli.commands import app
from beepwise.errors import BeepwiseError


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except (BeepwiseError, CycloptsError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("Stopped. A study carries on from here if you give the same command again.", file=sys.stderr)
        sys.exit(130)
