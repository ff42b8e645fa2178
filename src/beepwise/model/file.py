"""The model file: a zip of JSON, plain arrays and a model card. Opening one runs no code from it."""

import json
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from beepwise.diary.limits import LIMITS
from beepwise.measures.feature_sets import table_named
from beepwise.model.families import FAMILIES
from beepwise.model.model import FORMAT, Description, Model
from beepwise.output.files import replacing, user_path
from beepwise.problems import ModelError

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
    entries = {"model.json": json.dumps({"kind": MARK} | model.description.model_dump(), indent=1).encode()}
    entries["README.md"] = card.encode()
    for name, array in model.arrays.items():
        np.save(buffer := BytesIO(), array, allow_pickle=False)
        entries[f"arrays/{name}.npy"] = buffer.getvalue()
    with (
        replacing(path, private=FAMILIES[model.description.family].holds_rows) as draft,
        ZipFile(draft, "w") as file,
    ):
        for name, data in entries.items():
            entry = ZipInfo(name)  # With no date, the same model gives the same bytes.
            entry.external_attr = 0o644 << 16
            file.writestr(entry, data, ZIP_DEFLATED)


def load_model(path: str | Path) -> Model:
    """Read a file that `export` wrote."""
    path = user_path(path)
    if not path.is_file():
        raise ModelError(
            "TODO", f"There is no file {path}. Give the model file that `beepwise export` wrote."
        )
    try:
        with ZipFile(path) as file:
            model = _read(file, path)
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
        raise ModelError(
            "TODO", f"{path} is damaged or is no beepwise model ({cause}). Export it again."
        ) from None
    return model


def _read(file: ZipFile, path: Path) -> Model:
    if sum(entry.file_size for entry in file.infolist()) > LIMITS["bytes when unpacked"]:
        raise ModelError(
            "TODO", f"{path} unpacks to over {LIMITS['bytes when unpacked']:,} bytes, which no model does."
        )
    data = json.loads(file.read("model.json")) if "model.json" in file.namelist() else {}
    if not isinstance(data, dict) or data.get("kind") != MARK:
        raise ModelError("TODO", f"{path} is no beepwise model. Give the file that `beepwise export` wrote.")
    if data["format"] > FORMAT:
        raise ModelError(
            "TODO", f"{path} has format {data['format']}, from a newer beepwise. Upgrade to use it."
        )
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
