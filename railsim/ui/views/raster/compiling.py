"""How the painters are compiled. Unlike the simulation, they may use fast maths.

NUMBA INTERNALS: `_nrt`, `_cache` and the wrapper options. No other part of the window uses any.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from railsim.files.kernel_cache import KernelCache
from railsim.paths import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE_DIR = cache_dir() / "painters" / f"kernels-{hashlib.sha256(_SOURCES).hexdigest()[:16]}"
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": True,
    "no_cfunc_wrapper": True,
}


def stroke(function: Function, is_inlined: bool = False) -> Function:
    """Compile a part of a painter, which Python cannot call."""
    compiler = numba.njit(forceinline=is_inlined, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """A stroke so small or so hot that it is pasted into its callers."""
    return stroke(function, is_inlined=True)


def painter(function: Function) -> Function:
    """Compile a function that Python calls, and cache it under a hash of this whole package."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = KernelCache(function, _CACHE_DIR)
    return cast(Function, compiled)
