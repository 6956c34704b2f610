"""Numba's own cache misses edits in other files, so the cache folder is keyed on them all."""

import ast
import shutil

import pytest

from railsim.paths import PACKAGE_DIR
from railsim.sim.compiler import kernel

SOURCES = sorted((PACKAGE_DIR / "sim").rglob("*.py"))


@pytest.fixture
def package(tmp_path):
    shutil.copytree(PACKAGE_DIR / "sim", tmp_path / "sim", ignore=shutil.ignore_patterns("__py*"))
    shutil.copy(PACKAGE_DIR / "units.py", tmp_path)
    return tmp_path


def test_an_edit_to_any_compiled_file_changes_the_key(package):
    keys = [kernel.source_digest(package)]
    for path in sorted(package.rglob("*.py")):
        path.write_bytes(path.read_bytes() + b"# edited\n")
        keys.append(kernel.source_digest(package))
    assert len(set(keys)) == len(SOURCES) + 2


def test_the_cache_folder_carries_the_key_wherever_the_code_is(package):
    assert kernel.source_digest(package) in str(kernel.KERNEL_CACHE_DIR)


def test_kernels_take_nothing_from_files_outside_the_key():
    modules = {
        node.module
        for path in SOURCES
        if path.name != "kernel.py"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("railsim")
    }
    assert {module.split(".")[1] for module in modules} == {"sim", "units"}
