"""The model file: a zip of JSON, plain arrays and a model card. Opening one runs no code from it."""

import json
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from beepwise.diary.kinds import DEFAULT_OUTCOME
from beepwise.diary.limits import LIMITS
from beepwise.measures.feature_sets import table_named
from beepwise.model.kinds import readout_of
from beepwise.model.model import COVARIATES_ALONE, FORMAT, Description, Model
from beepwise.model.predictor import Arrays
from beepwise.output.files import replacing, user_path
from beepwise.plain import plain
from beepwise.problems import ModelError, Place

MARK = "beepwise model"
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    OSError,
    MemoryError,
)


def save_model(model: Model, card: str, path: Path) -> None:
    description = {"kind": MARK} | plain(model.description.model_dump())
    entries = {"model.json": json.dumps(description, indent=1).encode(), "README.md": card.encode()}
    for name, array in model.arrays.items():
        np.save(buffer := BytesIO(), array, allow_pickle=False)
        entries[f"arrays/{name}.npy"] = buffer.getvalue()
    with (
        replacing(path, private=model.description.holds_rows) as draft,
        ZipFile(draft, "w") as file,
    ):
        for name, data in entries.items():
            entry = ZipInfo(name)  # With no date, the same model gives the same bytes.
            entry.external_attr = 0o644 << 16
            file.writestr(entry, data, ZIP_DEFLATED)


def load_model(path: str | Path) -> Model:
    """Read a model file. Nothing in it is run as code.

    Args:
        path: A file that `export` wrote.

    Example:
        >>> bw.export(study, out="saved.zip", quiet=True).description == bw.load_model("saved.zip").description
        True
    """
    path = user_path(path)
    place = Place(str(path))
    if not path.is_file():
        raise ModelError(
            "cannot-open",
            f"There is no file {path}. Give the model file that `export()` wrote.",
            value=str(path),
        )
    try:
        with ZipFile(path) as file:
            model = _read(file, place)
        _try_out(model)
    except ModelError:
        raise
    except DAMAGE as error:
        cause = str(error).partition("\n")[0]
        text = f"it is damaged or is no beepwise model ({cause}). Export it again."
        raise ModelError("damaged-file", text, place=place) from None
    return model


def _read(file: ZipFile, place: Place) -> Model:
    limit = LIMITS["bytes when unpacked"]
    if sum(entry.file_size for entry in file.infolist()) > limit:
        raise ModelError(
            "too-large", f"it unpacks to over {limit:,} bytes, which no model does.", place=place
        )
    data = json.loads(file.read("model.json")) if "model.json" in file.namelist() else {}
    if not isinstance(data, dict) or data.get("kind") != MARK:
        raise ModelError(
            "not-a-model", "it is no beepwise model. Give the file that `export()` wrote.", place=place
        )
    if data["format"] > FORMAT:
        text = f"it has format {data['format']}, from a newer beepwise. Upgrade to use it."
        raise ModelError("newer-format", text, place=place, value=data["format"])
    arrays = {
        name.removeprefix("arrays/").removesuffix(".npy"): np.load(
            BytesIO(file.read(name)), allow_pickle=False
        )
        for name in file.namelist()
        if name.startswith("arrays/") and name.endswith(".npy")
    }
    if not all(np.isfinite(array).all() for array in arrays.values()) or "roster" not in arrays:
        raise ValueError("an array is missing or holds no numbers")
    if data["format"] == 1:
        data, arrays = _from_format_1(data, arrays)
    return Model(Description.model_validate(data), arrays)


def _from_format_1(data: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """It names the outcome only among its options, and has the ridge on the covariates as a weighted sum."""
    data = data | {"outcome": data["columns"].get("outcome", DEFAULT_OUTCOME)}
    if not (terms := data.get("covariates_alone")):
        return data, arrays
    name = COVARIATES_ALONE + "ridge"
    weights, typical = ([term[key] for term in terms.values()] for key in ("weight", "typical"))
    ridge = {"model.coef": weights, "model.intercept": 0, "centre": typical, "spread": 1, "typical": typical}
    return (
        data | {"steps": {name: {"features": list(terms), "family": "ridge", "setting": {}}}},
        arrays | {f"{name}/{key}": np.array(each, dtype=float) for key, each in ridge.items()},
    )


def _try_out(model: Model) -> None:
    """Score a typical person, so that damage shows now and not among someone's results."""
    about, readout = model.description, readout_of(model.description)
    table_named(about.table)
    scores = model.scores(model.arrays["typical"][None])
    readout.columns(scores)
    by_steps = [
        step.scores(model.step_arrays(name), np.full((1, len(step.features)), np.nan))
        for name, step in about.steps.items()
    ]
    leanings = (len(about.features) * readout.linearised(scores).size,)
    if model.arrays["leanings"].shape != leanings or not np.isfinite([scores, *by_steps]).all():
        raise ValueError("its arrays do not fit together")
