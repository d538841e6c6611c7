"""The processor that machine code is made for."""

import functools
import os
import re
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm

CPU_VARIABLE = "SPLENDOR_SIM_CPU"
"""Names an older processor to compile for, in LLVM's words: `x86-64` or `haswell`."""
_DOUBLING = """define void @double(ptr %row) {
  %bytes = load <64 x i8>, ptr %row
  %doubled = add <64 x i8> %bytes, %bytes
  store <64 x i8> %doubled, ptr %row
  ret void
}"""
_ARM = ("aarch64", "arm64")
_X86_REGISTER_BYTES = {"x": 16, "y": 32, "z": 64}


@dataclass(frozen=True)
class Processor:
    name: str
    features: str
    register_bytes: int

    @property
    def masks_are_bytes(self) -> bool:
        """True on x86 without AVX-512, which has registers for masks."""
        return llvm.get_process_triple().startswith("x86") and self.register_bytes < 64

    @property
    def permutes_quickly(self) -> bool:
        """Whether `values.permuted` takes only a few instructions: from AVX2 on, and on ARM."""
        return self.register_bytes > 16 or llvm.get_process_triple().startswith(_ARM)

    def target_machine(self) -> Any:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple = llvm.get_process_triple()
        return llvm.Target.from_triple(triple).create_target_machine(
            cpu=self.name,
            features=self.features,
            opt=2,
            reloc="static" if triple.startswith("x86") else "default",
            codemodel="jitdefault",
            jit=True,
        )


@functools.cache
def processor() -> Processor:
    if name := os.environ.get(CPU_VARIABLE):
        return Processor(name, "", _register_bytes_of(name))
    features = llvm.get_host_cpu_features()
    register_bytes = 64 if features.get("avx512bw") else 32 if features.get("avx2") else 16
    return Processor(llvm.get_host_cpu_name(), features.flatten(), register_bytes)


def _register_bytes_of(name: str) -> int:
    """Finds how wide a named processor's registers are, from how LLVM would add bytes on it.

    LLVM lists the features of the host only.
    """
    code = Processor(name, "", 16).target_machine().emit_assembly(llvm.parse_assembly(_DOUBLING))
    register = re.search(r"paddb\s+%([xyz])mm", code)
    return _X86_REGISTER_BYTES[register[1]] if register else 16
