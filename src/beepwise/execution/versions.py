"""What decides how a study computes. Work from two different sets of versions is never mixed."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("beepwise", "llvmlite", "numba", "numpy", "pandas", "pyarrow", "scikit-learn", "scipy")
# Named by exception, so that new code counts unless someone has thought about it.
WITHOUT_SAY_IN_RESULTS = ("cli", "monitoring", "reporting")


@cache
def versions() -> dict[str, str]:
    found = {"python": ".".join(platform.python_version_tuple()[:2])} | {
        name: version(name) for name in LIBRARIES
    }
    return found | {"beepwise code": _code()}


def _code() -> str:
    """Two installs from git can share a version number and still differ."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
        if name.partition("/")[0] not in WITHOUT_SAY_IN_RESULTS:
            digest.update((root / name).read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def other_versions(theirs: dict[str, str]) -> list[str]:
    return [
        f"{name} {theirs.get(name)} there and {ours} here"
        for name, ours in versions().items()
        if theirs.get(name) != ours
    ]
