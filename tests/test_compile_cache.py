"""The compile cache only saves time: whatever is wrong with it, kernels give their results."""

import errno
import importlib.util
import sys

import numba
import pytest
from numba.core import caching


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Gives the kernel as a new process would find it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def new_kernel(factor=2):
        file = tmp_path / "kernel.py"
        source = (
            f"from beepwise.arrays import compiled\n@compiled()\ndef times(x):\n    return {factor} * x\n"
        )
        if not file.exists() or file.read_text() != source:
            file.write_text(source)
        spec = importlib.util.spec_from_file_location("kernel", file)
        monkeypatch.setitem(sys.modules, "kernel", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.times

    return new_kernel


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def with_zeros(data):
    middle = len(data) // 2
    return data[:middle] + bytes(64) + data[middle + 64 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], with_zeros])
def test_a_damaged_cache_mends_itself(suffix, damage, new_kernel, tmp_path):
    new_kernel()(1)
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        kernel = new_kernel()
        assert (kernel(3), kernel.stats.cache_hits.total()) == (6, hits)


def test_a_full_disk_neither_stops_a_kernel_nor_leaves_it_older_code(new_kernel, monkeypatch):
    new_kernel(2)(1)
    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_save_data", full_disk)
        assert new_kernel(10)(3) == 30
    assert new_kernel(10)(3) == 30


def test_a_kernel_runs_with_nowhere_to_write(new_kernel, monkeypatch, tmp_path):
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", full_disk)
    assert new_kernel()(3) == 6
    assert not list(tmp_path.rglob("*.nbi"))
