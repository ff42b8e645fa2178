"""The model file: a zip of JSON, plain arrays and a model card. Opening one runs no code from it."""

import json
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from beepwise.diary.limits import LIMITS
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import FORMAT, Description, Model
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
        replacing(path, private=model.description.learner.holds_rows) as draft,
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
        table_named(model.description.table)
        typical = model.log_odds(model.arrays["typical"][None])
        if (
            model.arrays["leanings"].shape != (len(model.description.features),)
            or not np.isfinite(typical).all()
        ):
            raise ValueError("its arrays do not fit together")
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
    return Model(Description.model_validate(data), arrays)
