"""How the painters are compiled. Unlike the simulation, they may use fast maths."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from railsim.files.kernel_cache import compiled
from railsim.paths import cache_dir

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE_DIR = cache_dir() / "painters" / f"kernels-{hashlib.sha256(_SOURCES).hexdigest()[:16]}"
_OPTIONS = {"fastmath": True, "no_cfunc_wrapper": True}


def stroke[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a part of a painter, which Python cannot call."""
    return compiled(function, None, no_cpython_wrapper=True, **_OPTIONS)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A stroke so small or so hot that it is pasted into its callers."""
    return compiled(function, None, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


def painter[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and cache it under a hash of this whole package."""
    return compiled(function, _CACHE_DIR, **_OPTIONS)
