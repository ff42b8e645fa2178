"""How long `shorten` takes on 472 people, against a `standard` run. Both are whole commands."""

from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from measuring import command, row


def cost(*arguments):
    """Seconds on the clock and of the CPU."""
    before = psutil.Process().cpu_times()
    seconds = command(*arguments).seconds
    after = psutil.Process().cpu_times()
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        command("simulate", folder / "diary.csv")
        options = [folder / "diary.csv", "--covariates", "age,sex", "--quiet"]
        command("run", *options, "--repeats", 1, "--out", folder / "compiling")
        run, shorten = (cost(verb, *options, "--out", folder / verb) for verb in ("run", "shorten"))
    row("Command", "Seconds", "CPU seconds")
    row("---", "---", "---")
    row("run", *run)
    row("shorten", *shorten)
    row(
        "Ratio",
        *(ours / theirs if theirs else "not measured" for ours, theirs in zip(shorten, run, strict=True)),
    )


if __name__ == "__main__":
    main()
