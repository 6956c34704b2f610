"""Keeps compiled code on disk, in such a way that the worst a fault can cost is compiling again.

Numba's own cache stops the program if its files are damaged or the disk is full, falls back on
folders that are not keyed by the source, and lets two processes give one file name to two
signatures. This one keeps each signature in a file of its own, with a checksum.

NUMBA INTERNALS: its cache classes, `_cache` and `_nrt` are used here and nowhere else.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import rtsys

KEPT_VERSIONS = 8
_CHECKSUM_BYTES = 32
_TOOLCHAIN = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK


def compiled[Function: Callable[..., Any]](
    function: Function, cache_folder: Path | None = None, **options: Any
) -> Function:
    """For code that never allocates, so reference counting (an atomic for each array) is off."""
    dispatcher = numba.njit(_nrt=False, error_model="numpy", **options)(function)
    if cache_folder:
        dispatcher._cache = KernelCache(function, cache_folder)
    return cast(Function, dispatcher)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Takes the place of a dispatcher's `_cache`. `folder` is named `kernels-<source digest>`."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._py_func = function
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._cache_path = str(folder)
        self._impl = _Packer()
        self._cache_file = _Files(folder, self._name)
        self.enable()

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Without first loading all of Numba's compiler and SciPy, which takes most of a start."""
        rtsys.initialize(target_context)
        return self._load_overload(signature, target_context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._impl.check_cachable(compiled):
            key = self._index_key(signature, compiled.codegen)
            with suppress(OSError):
                self._cache_file.save(key, self._impl.reduce(compiled))


class _Packer(caching.CompileResultCacheImpl):  # type: ignore[misc]
    def __init__(self) -> None:
        """Skips Numba's search for a folder."""

    def check_cachable(self, compiled: Any) -> bool:
        return not compiled.library.has_dynamic_globals


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    def __init__(self, folder: Path, name: str) -> None:
        super().__init__(str(folder), name, None)
        self._folder = folder
        self._name = name

    def load(self, key: Any) -> Any:
        name = self._file_name(key)
        with suppress(OSError):
            content = (self._folder / name).read_bytes()
            if content == _with_checksum(content[:-_CHECKSUM_BYTES]):
                with suppress(OSError):
                    os.utime(self._folder)  # marks this version as in use
                return self._load_data(name)
        return None

    def save(self, key: Any, data: Any) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._save_data(self._file_name(key), data)
        versions = self._folder.parent.glob("kernels-*")
        for stale in sorted(versions, key=lambda path: -path.stat().st_mtime)[KEPT_VERSIONS:]:
            shutil.rmtree(stale, ignore_errors=True)

    def _dump(self, data: Any) -> bytes:
        return _with_checksum(super()._dump(data))

    def _file_name(self, key: Any) -> str:
        digest = hashlib.sha256(repr((key, _TOOLCHAIN)).encode()).hexdigest()
        return f"{self._name}-{digest[:16]}.nbc"


def _with_checksum(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()
