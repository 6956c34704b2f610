"""How the painters are compiled. Unlike the simulation, they may use fast maths."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from railsim.paths import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE_DIR = cache_dir() / f"painters-{hashlib.sha256(_SOURCES).hexdigest()[:16]}"
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": True}


def stroke(function: Function) -> Function:
    """Compile a part of a painter, which Python cannot call."""
    compiler = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def painter(function: Function) -> Function:
    """Compile a function that Python calls, and cache it under a hash of this whole package."""
    config: Any = numba.config
    host_cache_dir, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE_DIR)
    try:
        return cast(Function, numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = host_cache_dir
