"""The `standard` plan on 472 simulated people beside `paper-best`, and its report beside it. Whole commands."""

import tempfile
from pathlib import Path

from measuring import command, row

import beepwise as bw

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        bw.simulate(scratch / "esm.csv", seed=1)
        run = ["run", scratch / "esm.csv", "--covariates", "age,sex", "--quiet", "--out"]
        command(*run, scratch / "compiling", "--repeats", 1)
        standard = command(*run, scratch / "standard").seconds
        paper_best = command(*run, scratch / "paper-best", "--plan", "paper-best").seconds
        report = command("report", scratch / "standard").seconds
    row("what", "s", "beside", "s", "ratio", "target")
    row("`standard`", standard, "`paper-best`", paper_best, standard / paper_best, 2)
    row("`report`", report, "`standard`", standard, report / standard, "none")
