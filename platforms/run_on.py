"""Runs this checkout's Python as a Windows or an ARM64 program, on an x86-64 Linux machine.

docs/platforms.md says what to install first, and what the runs have shown.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import threading
import tomllib
from pathlib import Path
from shutil import copyfileobj

import platformdirs

PROJECT = Path(__file__).resolve().parent.parent
# Wine 8 aborts in these two. Without them, `platform` and `shutil` do the same work another way.
WINE_LACKS = "import sys, _winapi; sys.modules['_wmi'] = None; del _winapi.CopyFile2"


def run(*command: str | Path, **options) -> None:
    """Run one step of the installation, leaving standard output to the program itself."""
    subprocess.run(command, check=True, stdout=sys.stderr, **options)


def requirements() -> list[str]:
    """What the app and its tests need. railsim itself runs from the checkout."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    optional = [wanted for extra in extras if extra != "lint" for wanted in extras[extra]]
    return project["dependencies"] + [each for each in optional if not each.startswith("railsim")]


def install_python(prefix: Path, system: str, version: str | None, *packages: str) -> str:
    """Install conda-forge's Python for another system, and return its version, such as 3.14."""
    python = f"python={version}" if version else "python"
    run(
        *("micromamba", "create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge"),
        *("--prefix", prefix, "--platform", system, python, *packages),
    )
    (record,) = prefix.glob("conda-meta/python-3*.json")
    return ".".join(json.loads(record.read_bytes())["version"].split(".")[:2])


def install_wheels(target: Path, version: str, tags: list[str], *packages: str) -> None:
    run(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade"),
        *("--only-binary=:all:", "--python-version", version, "--target", target),
        *(f"--platform={tag}" for tag in tags),
        *requirements(),
        *packages,
    )


class Windows:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Wine would otherwise offer to fetch .NET and a browser, and open a debugger on a crash.
        # NumPy needs functions that only Microsoft's C runtime has, which comes with this Python.
        overrides = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b"
        self.environment = os.environ | {
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": overrides,
        }

    def install(self, version: str | None) -> None:
        prefix = self.folder / "python"
        version = install_python(prefix, "win-64", version)
        # pip judges a library's conditions by the system that it runs on, so it misses these two.
        install_wheels(prefix / "Lib/site-packages", version, ["win_amd64"], "colorama", "tzdata")
        (prefix / "Lib/site-packages/sitecustomize.py").write_text(WINE_LACKS, "utf-8")
        run("wine", "winecfg", "-v", "win10", env=self.environment)
        self._supply_random_numbers()

    def _supply_random_numbers(self) -> None:
        """Libraries written in Rust call ProcessPrng, which Wine 8 has only under an older name."""
        exports, empty = self.folder / "random.def", self.folder / "empty.o"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        library = self.folder / "wine/drive_c/windows/system32/bcryptprimitives.dll"
        run("x86_64-w64-mingw32-as", "-o", empty, os.devnull)
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, empty, exports)

    def python(self, arguments: list[str]) -> int:
        # Under Wine, Python cannot start with its output sent to a file, so both streams are piped.
        with subprocess.Popen(
            ["wine", self.folder / "python/python.exe", *arguments],
            env=self.environment,
            bufsize=0,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as python:
            errors = threading.Thread(target=relay, args=(python.stderr, sys.stderr))
            errors.start()
            relay(python.stdout, sys.stdout)
            errors.join()
        return python.returncode


def relay(pipe, stream) -> None:
    with open(stream.fileno(), "wb", buffering=0, closefd=False) as unbuffered:
        copyfileobj(pipe, unbuffered)


class Arm64:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def install(self, version: str | None) -> None:
        prefix = self.folder / "python"
        version = install_python(prefix, "linux-aarch64", version, "sysroot_linux-aarch64=2.28")
        # pip does not take a tag to cover the older ones, so each is named.
        tags = [f"manylinux_2_{glibc}_aarch64" for glibc in range(17, 29)]
        target = prefix / f"lib/python{version}/site-packages"
        install_wheels(target, version, [*tags, "manylinux2014_aarch64"])
        # Unpacked and not installed, since installing changes how the machine starts programs.
        run("apt-get", "download", "qemu-user-static", cwd=self.folder)
        for package in self.folder.glob("qemu-user-static_*.deb"):
            run("dpkg", "--extract", package, self.folder / "qemu")
            package.unlink()

    def python(self, arguments: list[str]) -> int:
        prefix = self.folder / "python"
        # qemu's default processor has features that are very slow to emulate.
        environment = {"QEMU_CPU": "neoverse-n1"} | os.environ
        environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        qemu = self.folder / "qemu/usr/bin/qemu-aarch64-static"
        emulate = shlex.join(map(str, [qemu, "-L", prefix / "aarch64-conda-linux-gnu/sysroot"]))
        # Python takes this script for itself, so the Pythons that it starts are emulated too.
        script = prefix / "bin/emulated-python"
        script.write_text(f'#!/bin/sh\nexec {emulate} -0 "$0" "${{0%/*}}/python3" "$@"\n', "utf-8")
        script.chmod(0o755)
        return subprocess.run([script, *arguments], env=environment).returncode


SYSTEMS = {"windows": Windows, "arm64": Arm64}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="a version such as 3.15 (default: conda-forge's newest)")
    parser.add_argument(
        "--folder",
        type=Path,
        default=platformdirs.user_cache_path("railsim-platforms"),
        help="where the other systems are installed (default: %(default)s)",
    )
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="what to give to Python")
    options = parser.parse_args()

    folder = options.folder.resolve() / f"{options.system}-{options.python or 'newest'}"
    system = SYSTEMS[options.system](folder)
    installed, wanted = folder / "installed.txt", "\n".join(requirements())
    if not installed.exists() or installed.read_text("utf-8") != wanted:
        folder.mkdir(parents=True, exist_ok=True)
        system.install(options.python)
        installed.write_text(wanted, "utf-8")
    return system.python(options.arguments)


if __name__ == "__main__":
    sys.exit(main())
