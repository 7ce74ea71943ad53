"""Loads the engine so that its OpenBLAS survives a limit on address space.

OpenBLAS starts a thread for each core as it loads, and each maps 128 MB or spins until it can.
sameish never uses them. Without a limit they stay, since the host may share that library.
"""

import importlib
import os
import resource

SETTING = "OPENBLAS_NUM_THREADS"
is_limited = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY

if is_limited and SETTING not in os.environ:
    os.environ[SETTING] = "1"
    try:
        importlib.import_module("._engine", __package__)
    finally:
        del os.environ[SETTING]
