"""Keeps the memory that one layer frees at hand for the next."""

import ctypes
import os
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h


def keep_freed_memory() -> None:
    """Let glibc hold on to 256 MB of freed memory, unless the user has tuned it.

    Left alone it returns all beyond 64 MB to the system, and faulting those pages in again takes up to a
    fifth of a forward pass on a virtual machine.
    """
    tuned = os.environ.keys() & {"MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_", "GLIBC_TUNABLES"}
    if platform.libc_ver()[0] == "glibc" and not tuned:
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 256 << 20)
        libc.mallopt(_MMAP_THRESHOLD, 32 << 20)  # where glibc's own adjustment, now switched off, would end
