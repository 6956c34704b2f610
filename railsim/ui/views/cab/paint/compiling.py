"""How the painters are compiled. Unlike the simulation, they may use fast maths."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from railsim.files.kernel_cache import KernelCache
from railsim.paths import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

STORE_WIDTH = 8

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE_DIR = cache_dir() / "painters" / f"kernels-{hashlib.sha256(_SOURCES).hexdigest()[:16]}"
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": True}


def stroke(function: Function) -> Function:
    """Compile a part of a painter, which Python cannot call."""
    compiler = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """A stroke so small or so hot that it is pasted into its callers."""
    compiler = numba.njit(
        forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS
    )
    return cast(Function, compiler(function))


def painter(function: Function) -> Function:
    """Compile a function that Python calls, and cache it under a hash of this whole package."""
    compiled = numba.njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function, _CACHE_DIR)
    return cast(Function, compiled)


def _store_wide(typing: Any, row: Any, start: Any, colour: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pixel = ir.IntType(32)
        pixels = ir.VectorType(pixel, STORE_WIDTH)
        run, value = ir.Constant(pixels, None), builder.trunc(arguments[2], pixel)
        for lane in range(STORE_WIDTH):
            run = builder.insert_element(run, value, pixel(lane))
        data = context.make_array(row)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), pixels.as_pointer())
        builder.store(run, place, align=4)
        return context.get_dummy_value()

    return numba.void(row, numba.intp, numba.int64), generate


store_wide: Callable[[Any, int, int], None] = intrinsic(_store_wide)
"""Set STORE_WIDTH pixels of a row, from a column on, in one instruction."""
