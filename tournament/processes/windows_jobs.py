"""Windows has no process groups that can be killed. Its job objects serve instead."""

import ctypes
import sys

assert sys.platform == "win32"

# The numbers are those of the Windows API.
_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
_MAY_SET_QUOTA_AND_TERMINATE = 0x0101
_LIMITS_WORDS = 36 if sys.maxsize > 2**32 else 28  # In JOBOBJECT_EXTENDED_LIMIT_INFORMATION.
_FLAGS_WORD = 4

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p


class Job:
    """Its processes, and all that they start, end when it closes, or when we are killed."""

    def __init__(self) -> None:
        self._handle = ctypes.c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = (ctypes.c_uint32 * _LIMITS_WORDS)()
        limits[_FLAGS_WORD] = _KILL_ON_CLOSE
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, size))

    def add(self, process_id: int) -> None:
        process = ctypes.c_void_p(_kernel.OpenProcess(_MAY_SET_QUOTA_AND_TERMINATE, 0, process_id))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)
        _kernel.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
