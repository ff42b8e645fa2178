"""Numba's disk cache, made safe. It only saves time, so whatever is wrong with it must cost only time."""

import pickle
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _WithChecksum(CompileResultCacheImpl):
    """Garbled machine code would crash the process or compute nonsense. zlib's checksum gives it away."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled)), level=1)

    def rebuild(self, context: Any, packed: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(packed)))

    def get_filename_base(self, *names: str) -> str:
        return f"{super().get_filename_base(*names)}.checked"


class ForgivingCache(FunctionCache):
    _impl_class: Any = _WithChecksum

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            self._discard()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            # Numba writes the index first, so it may now point to the code of an earlier version.
            self._discard()

    def _discard(self) -> None:
        with suppress(OSError):
            for path in Path(self.cache_path).glob(f"{self._impl.filename_base}.*"):
                path.unlink(missing_ok=True)
