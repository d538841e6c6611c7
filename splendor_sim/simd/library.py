"""Compiled libraries: built once in a child process, kept in a per-user folder, then just loaded.

Loading needs only llvmlite, so a command starts without the second that importing Numba takes.
"""

import contextlib
import ctypes
import hashlib
import importlib.metadata
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import RunError
from splendor_sim.files.saving import save_bytes
from splendor_sim.simd.processor import processor

CACHE_VARIABLE = "SPLENDOR_SIM_CACHE"
_PACKAGE = Path(__file__).resolve().parent.parent
_BUILDER = "splendor_sim.simd.backend.build"
_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_DIGEST_BYTES = hashlib.sha256().digest_size
_IMPORT = re.compile(rb"^from (splendor_sim[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_CONSTANT = re.compile(rb"\b[A-Z][A-Z0-9_]+\b")
_WITHOUT_KERNELS = "splendor_sim.variants", "splendor_sim.language"
"""Packages of which kernels use only constants: numbers, texts, and collections of them."""
_SECONDS_TO_BUILD = 10
_SECONDS_FOR_ANOTHER_BUILD = 120
_loading = threading.Lock()
_loaded: dict["Recipe", "Library"] = {}


class Recipe(NamedTuple):
    """What a library is made from. See `backend.build` for the order of the modules."""

    modules: tuple[str, ...]
    title: str
    """Names it to the user who waits."""


class Library:
    """Loaded machine code, whose functions take two addresses and release the GIL."""

    def __init__(self, object_code: bytes) -> None:
        machine = processor().target_machine()
        empty = llvm.parse_assembly("")
        empty.triple = llvm.get_process_triple()
        self._engine = llvm.create_mcjit_compiler(empty, machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        with _loading:
            return int(self._engine.get_function_address(name))

    def function(self, name: str) -> Callable[[int, int], None]:
        return _ENTRY(self.address(name))


def load(modules: tuple[str, ...], title: str) -> Library:
    """Loads the library of one `Recipe`, compiling it if need be."""
    return load_all([Recipe(modules, title)])[0]


def load_all(recipes: Sequence[Recipe]) -> list[Library]:
    """Loads libraries. Those that have not been compiled yet are compiled side by side."""
    with _loading:
        paths = {
            recipe: cache_folder() / f"{_fingerprint(recipe.modules)}.bin"
            for recipe in recipes
            if recipe not in _loaded
        }
        _loaded.update(
            (recipe, Library(code)) for recipe, path in paths.items() if (code := _read(path))
        )
        if missing := {recipe: path for recipe, path in paths.items() if recipe not in _loaded}:
            _loaded.update((recipe, Library(code)) for recipe, code in _build_all(missing))
        return [_loaded[recipe] for recipe in recipes]


def cache_folder() -> Path:
    """Where machine code is kept, and whatever else takes long to make and can be made again."""
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("splendor-sim"))


def _build_all(paths: Mapping[Recipe, Path]) -> Iterator[tuple[Recipe, bytes]]:
    """Compiles a library on each core, and tells the user how far that has got."""

    def build(recipe: Recipe) -> tuple[Recipe, bytes]:
        return recipe, _build_and_keep(paths[recipe], recipe.modules)

    jobs = min(len(paths), os.cpu_count() or 1)
    what = f"{len(paths)} libraries" if len(paths) > 1 else next(iter(paths)).title
    seconds = _SECONDS_TO_BUILD * divide_up(len(paths), jobs)
    _tell(f"Compiling {what}, once: about {seconds} seconds.")
    with ThreadPool(jobs) as threads:  # Unlike an executor, it does not make Ctrl-C wait.
        for done, (recipe, code) in enumerate(threads.imap_unordered(build, paths), 1):
            if len(paths) > 1:
                _tell(f"Compiled {done} of {len(paths)}: {recipe.title}.")
            yield recipe, code


def _build_and_keep(path: Path, modules: tuple[str, ...]) -> bytes:
    from splendor_sim.files.locking import InUse, file_lock

    with contextlib.ExitStack() as stack:
        # Processes that start together wait for the first one's engine. The lock only saves work.
        with contextlib.suppress(OSError, InUse):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(file_lock(path.with_suffix(".lock"), _SECONDS_FOR_ANOTHER_BUILD))
        if object_code := _read(path):
            return object_code
        object_code = _build(modules)
        if not _write(path, object_code):
            advice = f"set {CACHE_VARIABLE} to a folder that can be written"
            _tell(f"The engine cannot be kept in {path.parent}: {advice}.")
        return object_code


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _fingerprint(modules: tuple[str, ...]) -> str:
    """Hashes the processor and every source of a kernel, so that no edit leaves a stale engine."""
    versions = llvmlite.__version__, importlib.metadata.version("numba")
    digest = hashlib.sha256(
        repr((modules, processor(), llvm.get_process_triple(), versions)).encode()
    )
    sources, others = _sources([*modules, _BUILDER])
    text = b"".join(sources[module] for module in sorted(sources))
    digest.update(text)
    digest.update(_constants(others, {name.decode() for name in set(_CONSTANT.findall(text))}))
    return digest.hexdigest()[:24]


def _sources(modules: list[str]) -> tuple[dict[str, bytes], list[str]]:
    """Finds these modules and all that they import from the package, without importing any.

    Returns the text of those that may hold kernels, and the names of the others.
    """
    found, others, seen = {}, [], set(modules)
    while modules:
        module = modules.pop()
        path = _PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
        if not path.is_file():
            continue
        if module.startswith(_WITHOUT_KERNELS):
            others.append(module)
            continue
        found[module] = path.read_bytes()
        for parent, names in _IMPORT.findall(found[module]):
            children = [b"%s.%s" % (parent, name) for name in re.findall(rb"\b[a-z_]+\b", names)]
            new = {each.decode() for each in (parent, *children)} - seen
            seen |= new
            modules += new
    return found, others


def _constants(modules: list[str], names: set[str]) -> bytes:
    """Writes out the values that these modules give to any of these names."""
    values = [
        (module, name, value)
        for module in sorted(modules)
        for name, value in sorted(vars(importlib.import_module(module)).items())
        if name in names
    ]
    return json.dumps(
        values, default=lambda value: list(value.items()) if isinstance(value, Mapping) else None
    ).encode()


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, object_code = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return object_code if hashlib.sha256(object_code).digest() == digest else None


def _write(path: Path, object_code: bytes) -> bool:
    try:
        save_bytes(path, [hashlib.sha256(object_code).digest(), object_code])
    except RunError:
        return False
    return True


def _build(modules: tuple[str, ...]) -> bytes:
    # -P keeps the working folder off the path, where a user's file could shadow a module.
    command = [sys.executable, "-P", "-m", _BUILDER, *modules]
    environment = {name: value for name, value in os.environ.items() if "NUMBA_" not in name}
    inherited = environment.get("PYTHONPATH")
    importable = [str(_PACKAGE.parent)] if _PACKAGE.parent.name != "site-packages" else []
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [*importable, inherited]))
    child = subprocess.run(command, capture_output=True, env=environment, check=False)
    if child.returncode != 0:
        cause = child.stderr.decode(errors="replace").strip()[-2000:]
        raise RunError(f"the engine did not compile: {cause}")
    return child.stdout
