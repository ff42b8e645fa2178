"""`predict` with a loaded model, beside `export` and beside reading the CSV with pandas."""

import tempfile
from pathlib import Path

import pandas as pd
from measuring import row, seconds

import beepwise as bw

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        results = bw.run(bw.simulate(seed=4), covariates="age,sex", out=scratch / "study", quiet=True)
        exporting = seconds(lambda: bw.export(results, out=scratch / "model.zip", quiet=True))
        model, file = bw.load_model(scratch / "model.zip"), scratch / "many.csv"
        one = bw.simulate(file, people=10_000, seed=5).query("person == 1")
        many = bw.read(file, covariates="age,sex")
        reading = seconds(lambda: pd.read_csv(file), runs=3)
        our_reading = seconds(lambda: bw.read(file, covariates="age,sex"), runs=3)
        row("what", "s", "beside", "s", "ratio", "target")
        for what, source, peer, theirs, target in [
            ("one person, from a table", one, "export", exporting, 0.01),
            ("10,000 people, already read", many, "pandas reading their CSV", reading, 3),
            ("10,000 people, already read", many, "`read` on their CSV", our_reading, 3),
            ("10,000 people, from the CSV", file, "`read` on their CSV", our_reading, 3),
            ("10,000 people, from the CSV", file, "pandas reading their CSV", reading, 3),
        ]:
            ours = seconds(lambda source=source: bw.predict(model, source), runs=3)
            row(what, ours, peer, theirs, ours / theirs, target)
