"""The entry point: runs a command, and turns a user's mistake into a message and exit code 2."""

import sys
from collections.abc import Sequence

from cyclopts import CycloptsError

from beepwise.cli import diaries, models, monitor, shorten, studies  # noqa: F401 - registers their commands
from beepwise.cli.app import app
from beepwise.cli.wording import FLAGS, command
from beepwise.faults import machine_faults
from beepwise.problems import BeepwiseError, UnnamedColumns


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with machine_faults():
            app(arguments, exit_on_error=False, print_error=False)
    except (BeepwiseError, CycloptsError) as error:
        print(f"Error: {_message(error, arguments)}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        resumes = "Stopped. The study carries on from here if you give the same command again."
        print(resumes if arguments[0] in ("run", "demo") else "Stopped.", file=sys.stderr)
        sys.exit(130)


def _message(error: Exception, arguments: Sequence[str]) -> str:
    message = FLAGS.problem(error.problem) if isinstance(error, BeepwiseError) else str(error)
    if not isinstance(error, UnnamedColumns) or not error.likely_options:
        return message
    options = dict(error.likely_options)
    if arguments[0] == "run" and not any(word.partition("=")[0] == "--out" for word in arguments):
        options["out"] = "results"
    likely = " ".join(
        [command(["beepwise", *arguments]), *(FLAGS.setting(*each) for each in options.items())]
    )
    return (
        f"{message}\n\nNothing was run. This is a likely command; check it before you use it:\n\n  {likely}"
    )
