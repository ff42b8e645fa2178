"""Writing every out-of-fold prediction to one Parquet file, a batch at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from beepwise.diary.diary import Diary
from beepwise.outcomes.outcome import Outcome
from beepwise.output.files import make_folder, replacing
from beepwise.validation.predictions import Predictions

BATCH_ROWS = 100_000


@contextmanager
def prediction_file(
    path: Path, diary: Diary, outcome: Outcome
) -> Iterator[Callable[[str, int, Predictions], None]]:
    """A function that adds one pipeline's repeat. In the file, repeats and folds count from 1; a failed fit is null."""
    person = pa.array(diary.people["person"].tolist(), pa.string())
    waiting: list[pa.RecordBatch] = []

    def rows(pipeline: str, repeat: int, predictions: Predictions) -> pa.RecordBatch:
        [(scores, calls, folds)] = predictions.by_repeat()
        (name, observed), *predicted = outcome.prediction_columns(scores, calls).items()
        columns = {
            "pipeline": pa.repeat(pipeline, len(person)),
            "repeat": np.full(len(person), repeat + 1, dtype=np.int32),
            "fold": folds.astype(np.int32) + 1,
            "person": person,
            name: observed,
        }
        return pa.record_batch(
            columns | {name: pa.array(each, mask=predictions.failed[0]) for name, each in predicted}
        )

    def flush() -> None:
        if waiting:
            writer.write_table(pa.Table.from_batches(waiting))
        waiting.clear()

    def add(pipeline: str, repeat: int, predictions: Predictions) -> None:
        waiting.append(rows(pipeline, repeat, predictions))
        if len(waiting) * len(person) >= BATCH_ROWS:
            flush()

    blank = Predictions.of_one_repeat(outcome.no_scores(), np.zeros(len(person), dtype=int))
    make_folder(path.parent, private=True)
    with replacing(path, private=True) as draft, pq.ParquetWriter(draft, rows("", 0, blank).schema) as writer:
        yield add
        flush()
