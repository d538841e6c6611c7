"""Windows cannot kill a process group. A job can hold a process and all that it starts."""

import ctypes
import struct
import sys
from collections.abc import Callable
from ctypes import wintypes

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_LIMITS = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
"""A 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION with only its `LimitFlags` set."""
_SET_QUOTA_AND_TERMINATE = 0x0101


def put_in_job(pid: int) -> Callable[[], object]:
    """The process and its children end when the result is called, or when this process dies.

    On other systems, or if Windows refuses, the result does nothing.
    """
    if sys.platform != "win32":
        return lambda: None
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
    job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
    kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, _LIMITS, len(_LIMITS))
    process = wintypes.HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    return lambda: kernel.CloseHandle(job)
