"""The ways that simulation code is compiled. Fast maths is off, so that runs repeat exactly."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

from railsim.files.kernel_cache import compiled
from railsim.paths import PACKAGE_DIR, cache_dir
from railsim.sim.compiler.lanes import where


def source_digest(package_dir: Path) -> str:
    """A hash of every file whose code or constants end up in a kernel."""
    sources = [*sorted(package_dir.glob("sim/**/*.py")), package_dir / "units.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


# Numba's cache notices edits only in the entry point's own file, and would run stale physics.
KERNEL_CACHE_DIR = cache_dir() / f"kernels-{source_digest(PACKAGE_DIR)}"

IS_PLAIN_PYTHON = bool(numba.config.DISABLE_JIT)
if IS_PLAIN_PYTHON:
    np.seterr(over="ignore")  # the noise relies on whole numbers wrapping round


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a part of a tick. It is inlined into its callers, and not callable from Python."""
    return compiled(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def uncompiled[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that calls no other, for Python to call. It then takes whole arrays too."""
    return cast(Function, getattr(function, "py_func", function))


def macro[Function: Callable[..., Any]](function: Function) -> Function:
    """Paste a function into its callers before typing: Numba cannot return a tuple of records."""
    return compiled(function, inline="always")


def entry_point[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    return compiled(function, KERNEL_CACHE_DIR, nogil=True, forceinline=True)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    above_low = where(value > low, value, low)
    return where(above_low < high, above_low, high)


@kernel
def magnitude(value: float) -> float:
    return max(value, -value)
