import errno
import os

import numba
import pytest

from railsim.files.kernel_cache import KEPT_VERSIONS, KernelCache


def double(value):
    return 2 * value


def started_afresh(folder):
    """What a new process has: nothing in memory, and the folder."""
    dispatcher = numba.njit(double)
    dispatcher._cache = KernelCache(double, folder)
    return dispatcher


def compiles(folder, value=21):
    dispatcher = started_afresh(folder)
    assert dispatcher(value) == 2 * value
    return not dispatcher.stats.cache_hits


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache" / "kernels-current"


def test_each_signature_is_compiled_once_and_has_its_own_file(folder):
    assert [compiles(folder, value) for value in (1, 0.25, 1, 0.25)] == [True, True, False, False]
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-99], lambda old: old[:900] + bytes(99) + old[999:]]
)
def test_a_damaged_file_is_compiled_again_and_mended(folder, damage):
    compiles(folder)
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert compiles(folder) and not compiles(folder)


def test_a_folder_that_cannot_be_made_only_costs_compiling(folder):
    folder.parent.write_text("a file is in the way")
    assert compiles(folder) and compiles(folder)


def test_a_full_disk_only_costs_compiling(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", refuse)
    assert compiles(folder) and not list(folder.iterdir())


def test_only_the_versions_used_last_are_kept(folder):
    in_use = folder.with_name("kernels-in-use")
    compiles(in_use)
    os.utime(in_use, (0, 0))
    for age in range(1, 20):
        (old := folder.with_name(f"kernels-{age}")).mkdir()
        os.utime(old, (age, age))
    assert not compiles(in_use) and compiles(folder)
    kept = set(folder.parent.iterdir())
    assert len(kept) == KEPT_VERSIONS and {folder, in_use, old} <= kept
