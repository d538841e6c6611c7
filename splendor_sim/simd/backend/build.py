"""Compiles one library: `python -m splendor_sim.simd.backend.build MODULE...`.

Numba types each kernel and lowers it to LLVM's language. Left to itself it would then optimise
and assemble every kernel together with all that it calls, again at each level of calls. Here the
kernels are collected, linked and optimised once, and the object code goes to standard output.
"""

import functools
import gc
import importlib
import os
import select
import sys
import threading
import typing
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, ClassVar

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

from splendor_sim.simd import kernels
from splendor_sim.simd.backend import places, vectors
from splendor_sim.simd.backend.declare import declare, try_declared_first
from splendor_sim.simd.layout import Shape
from splendor_sim.simd.processor import processor

_IS_OURS = "_ZN12splendor_sim"
"""How the symbols of kernels begin, unlike those of Numba's own helpers."""
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Numba makes many and frees few, so Python's usual 700 wastes seconds."""
_LLVM_OPTIONS = (
    # Loops over colours must be unrolled, for their counters to become constants.
    "--unroll-threshold=700",
    # Loops over cards and cells must not, or a turn's code outgrows the processor's cache.
    "--unroll-full-max-count=8",
    "--unroll-runtime=false",
    "--unroll-allow-partial=false",
    # Virtual machines often do not predict jumps through a table.
    "--min-jump-table-entries=1000",
)


class _Collector(codegen.JITCodeLibrary):  # type: ignore[misc]
    sources: ClassVar[list[str]] = []

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if (
                function.name.startswith(_IS_OURS)
                and "alwaysinline" not in function.attributes
                and function.blocks
            ):
                function.attributes.add("noinline")
                # Or a register that is put aside on the stack straddles two cache lines.
                function.attributes.alignstack = processor().register_bytes
        self.sources.append(str(module))

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's usual passes, without those for arrays, closures, exceptions and freeing memory."""

    def define_pipelines(self) -> list[PassManager]:
        manager = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]


@functools.cache
def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = kernels.INLINED.get(function, True)
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, None, _Pipeline)


def _call(builder: Any, compiled: Any, arguments: Any) -> Any:
    """Emits a call to a kernel. Kernels raise nothing, so Numba's status is ignored."""
    context, typed = cpu_target.target_context, compiled.signature
    callee = context.declare_function(builder.module, compiled.fndesc)
    call = context.call_conv.call_function
    return call(builder, callee, typed.return_type, typed.args, arguments)[1]


def _declare_kernel(name: Callable[..., Any], function: Callable[..., Any]) -> None:
    declare(
        name,
        lambda *arguments: _compile(function, arguments).signature.return_type,
        lambda _, builder, typed, arguments: _call(
            builder, _compile(function, typed.args), arguments
        ),
    )


def _declare_switch(name: Callable[..., Any], cases: tuple[Callable[..., Any], ...]) -> None:
    def lower(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
        result = cgutils.alloca_once(builder, context.get_value_type(typed.return_type))
        blocks = {case: builder.append_basic_block() for case in dict.fromkeys(cases)}
        done = builder.append_basic_block()
        jump = builder.switch(arguments[0], blocks[cases[0]])
        for number, case in enumerate(cases):
            jump.add_case(number, blocks[case])
        for case, block in blocks.items():
            builder.position_at_end(block)
            builder.store(_call(builder, _compile(case, typed.args[1:]), arguments[1:]), result)
            builder.branch(done)
        builder.position_at_end(done)
        return builder.load(result)

    def result_type(_: Any, *arguments: Any) -> Any:
        (shared,) = {_compile(case, arguments).signature.return_type for case in cases}
        return shared

    declare(name, result_type, lower)


def _argument(annotation: Any, names: Mapping[str, Any]) -> Shape:
    """Finds a game's own layout for an entry's argument, which names a shared layout."""
    layout: Shape = names.get(annotation.__name__, annotation)
    return layout


def _export(function: Callable[..., Any], names: Mapping[str, Any]) -> str:
    """Wraps an entry as a C function of two addresses."""
    *annotations, _ = typing.get_type_hints(function).values()
    arguments = tuple(places.Place(_argument(each, names)) for each in annotations)
    compiled = _compile(function, arguments)
    module = cpu_target.target_context.create_module(function.__name__)
    exported = ir.Function(module, places.ENTRY, function.__name__)
    builder = ir.IRBuilder(exported.append_basic_block())
    _call(builder, compiled, [places.place_at(builder, each) for each in exported.args])
    builder.ret_void()
    return str(module)


def _link(sources: list[str], exported: set[str]) -> Any:
    module = llvm.parse_assembly(sources[0])
    for source in sources[1:]:
        module.link_in(llvm.parse_assembly(source))
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in exported:
            each.linkage = llvm.Linkage.internal
    return module


def build(modules: Sequence[ModuleType]) -> bytes:
    """Compiles the first module's `ENTRIES` to object code.

    The other modules supply hooks and layouts by name, and the last to have a name wins.
    """
    entries = modules[0].ENTRIES
    names = {
        name: value
        for module in modules[1:]
        for name, value in vars(module).items()
        if not any(value is hook for hook in kernels.HOOKS)
    }
    cpu_target.target_context.refresh()
    codegen.JITCPUCodegen._library_class = _Collector
    codegen.JITCPUCodegen.set_env = lambda *_: None
    vectors.install()
    places.install(cpu_target.typing_context)
    for function in kernels.INLINED:
        _declare_kernel(function, function)
    for function, cases in kernels.SWITCHES.items():
        _declare_switch(function, cases)
    for hook in kernels.HOOKS:
        supplied = names.get(hook.__name__, hook)
        if supplied in kernels.SWITCHES:
            _declare_switch(hook, kernels.SWITCHES[supplied])
        else:
            _declare_kernel(hook, supplied)
    try_declared_first(cpu_target.typing_context)
    with global_compiler_lock:
        wrappers = [_export(function, names) for function in entries]
    module = _link(wrappers + _Collector.sources, {each.__name__ for each in entries})
    for option in _LLVM_OPTIONS:
        llvm.set_option("splendor-sim", option)
    machine = processor().target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _exit_when_unwanted() -> None:
    """Ends this process when the command that started it has gone, and so closed the pipe."""
    watcher = select.poll()
    watcher.register(sys.stdout, select.POLLERR)
    watcher.poll()
    os._exit(1)


if __name__ == "__main__":
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Numba would import this to see whether it has BLAS, which no kernel uses.
    sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
    if hasattr(select, "poll"):
        threading.Thread(target=_exit_when_unwanted, daemon=True).start()
    sys.stdout.buffer.write(build([importlib.import_module(name) for name in sys.argv[1:]]))
    sys.stdout.flush()
    os._exit(0)  # Freeing Numba's objects one by one would be a twentieth of the wait.
