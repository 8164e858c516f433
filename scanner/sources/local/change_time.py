"""Tells when a file's content, name or permissions last changed."""

import os
import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt
    import struct
    from ctypes import wintypes

    import ntsecuritycon
    import win32file

    from extractors.disk import open_shared

    # Neither `os` nor, to its full precision, pywin32 gives this time.
    _get_information = ctypes.WinDLL("kernel32").GetFileInformationByHandleEx
    _get_information.argtypes = wintypes.HANDLE, ctypes.c_int, wintypes.LPVOID, wintypes.DWORD
    _BASIC_INFO = struct.Struct("<24xq8x")  # the change time, in ticks of 100 ns since 1601
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000
    # A folder too, and a link itself. With no access to content, nothing is recalled or locked.
    _OPTIONS = win32file.FILE_FLAG_BACKUP_SEMANTICS | win32file.FILE_FLAG_OPEN_REPARSE_POINT

    def changed_ns(path: str, status: os.stat_result) -> int:
        """Ask Windows for the time. Where none is kept, as on FAT, give that of creation."""
        try:
            descriptor = open_shared(path, ntsecuritycon.FILE_READ_ATTRIBUTES, _OPTIONS)
        except OSError:
            return status.st_ctime_ns
        answer = ctypes.create_string_buffer(_BASIC_INFO.size)  # a failure leaves it zero
        handle = msvcrt.get_osfhandle(descriptor)
        _get_information(handle, win32file.FileBasicInfo, answer, len(answer))
        os.close(descriptor)
        (ticks,) = _BASIC_INFO.unpack(answer.raw)
        return (ticks - _TICKS_BEFORE_1970) * 100 if ticks else status.st_ctime_ns

else:

    def changed_ns(path: str, status: os.stat_result) -> int:
        """Take the time from the status, as is possible everywhere but on Windows."""
        return status.st_ctime_ns
