"""A plain bot's file, and the neighbours that it imports."""

import ast
import hashlib
import symtable
import sys
import types
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from splendor_sim.files.text import read_text
from splendor_sim.players.python.files import function_names
from splendor_sim.variants import GAME_NAMES

ENTRY_NAMES = ("Bot", "choose")
_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


def is_plain_bot(path: Path) -> bool:
    """A batched strategy may have a helper called `choose`, so its functions count for more."""
    source, names = read_text(path), set[str]()
    with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
        symbols = symtable.symtable(source, path.name, "exec").get_symbols()
        names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return not names.isdisjoint(ENTRY_NAMES) and all(
        names.isdisjoint(function_names(game)) for game in GAME_NAMES
    )


def neighbour_digests(source: str, path: Path) -> list[str]:
    """A line for each file that it imports from its folder, so that editing one makes a new bot."""
    folder, digests, wanted = path.parent, {}, set(_imported(source))
    seen = {path.stem}
    while wanted := wanted - seen:
        seen.add(name := wanted.pop())
        for file in [folder / f"{name}.py", *(folder / name).rglob("*.py")]:
            with suppress(OSError):
                content = file.read_bytes()
                digests[file.relative_to(folder).as_posix()] = hashlib.sha256(content).hexdigest()
                wanted.update(_imported(content))
    return [f"{name} sha256 {digest}" for name, digest in sorted(digests.items())]


def _imported(source: str | bytes) -> Iterator[str]:
    nodes: list[ast.AST] = []
    with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


class Neighbourhood:
    """A bot's folder. Its modules are kept apart, since two bots may each have a `utils.py`."""

    def __init__(self, path: Path) -> None:
        self._path, self._modules = path, dict[str, types.ModuleType]()

    def run(self, source: str) -> types.ModuleType:
        """Call this inside `entered`."""
        module = types.ModuleType(f"bot_{uuid.uuid4().hex}")
        module.__file__, sys.modules[module.__name__] = str(self._path), module
        exec(compile(source, self._path, "exec"), vars(module))
        return module

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Needed for each call too, as a function may import a neighbour when it first runs."""
        folder, cached = str(self._path.parent), sys.dont_write_bytecode
        hidden = {name: sys.modules[name] for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        sys.path.insert(0, folder)
        # Cached bytecode misses an edit that is made within a second of the last.
        sys.dont_write_bytecode, count = True, len(sys.modules)
        try:
            yield
        finally:
            sys.dont_write_bytecode = cached
            with suppress(ValueError):
                sys.path.remove(folder)
            added = list(sys.modules)[count:] if len(sys.modules) > count else []
            for name in [*self._modules, *filter(self._is_neighbour, added)]:
                if name in sys.modules:
                    self._modules[name] = sys.modules.pop(name)
            sys.modules.update(hidden)

    def _is_neighbour(self, name: str) -> bool:
        top = name.partition(".")[0]
        found = getattr(self._modules.get(top) or sys.modules.get(top), "__dict__", {})
        places = [*found.get("__path__", ()), found.get("__file__")]
        return any(Path(place).parent == self._path.parent for place in places if place)
