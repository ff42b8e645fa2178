"""Writing every out-of-fold prediction to one Parquet file, a batch at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from beepwise.files import replacing
from beepwise.study.study import Study
from beepwise.study.work import Predictions

SCHEMA = pa.schema(
    {
        "pipeline": pa.string(),
        "repeat": pa.int32(),
        "fold": pa.int32(),
        "person": pa.string(),
        "is_case": pa.bool_(),
        "probability": pa.float64(),
        "predicted_case": pa.bool_(),
    }
)
BATCH_ROWS = 100_000


@contextmanager
def prediction_file(path: Path, study: Study) -> Iterator[Callable[[Predictions], None]]:
    """A function that adds predictions to the file. Repeats and folds count from 1; a failed fit is null."""
    person = pa.array(study.diary.people["person"].tolist(), pa.string())
    batch: list[pa.RecordBatch] = []

    def flush() -> None:
        if batch:
            writer.write_table(pa.Table.from_batches(batch, SCHEMA))
        batch.clear()

    def add(predictions: Predictions) -> None:
        failed = np.isnan(predictions.probability)
        columns = [
            pa.repeat(predictions.pipeline, len(person)),
            np.full(len(person), predictions.round.repeat + 1, dtype=np.int32),
            predictions.folds.astype(np.int32) + 1,
            person,
            study.is_case,
            pa.array(predictions.probability, mask=failed),
            pa.array(predictions.predicted_case, mask=failed),
        ]
        batch.append(pa.record_batch(columns, schema=SCHEMA))
        if len(batch) * len(person) >= BATCH_ROWS:
            flush()

    with replacing(path, private=True) as draft, pq.ParquetWriter(draft, SCHEMA) as writer:
        yield add
        flush()
