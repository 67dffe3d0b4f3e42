"""A container's memory limit. Linux sets it on a control group, where psutil does not look."""

from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

_NO_LIMIT = 2**60  # version 1 writes a number above this, and version 2 writes "max"


def capped(size: int, share: float) -> int:
    """`size` in bytes, or this share of the container's memory if that is less."""
    limit = memory_limit()
    return min(size, int(share * limit)) if limit else size


@cache
def memory_limit(root: Path = Path("/")) -> int | None:
    """The bytes that this process and its children may use together, or None without a limit."""
    limits = []
    for path in _limit_files(root):
        with suppress(OSError, ValueError):
            limits.append(int(path.read_text()))
    least = min(limits, default=_NO_LIMIT)
    return min(least, psutil.virtual_memory().total) if least < _NO_LIMIT else None


def _limit_files(root: Path) -> list[Path]:
    """Those of our group and of each group above it. A container may see its own at the top."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:  # not Linux
        return []
    files, mount = [], root / "sys/fs/cgroup"
    for line in lines:
        _, controllers, path = line.split(":", 2)
        group = PurePosixPath(path.lstrip("/"))
        for each in (group, *group.parents):
            if not controllers:
                files.append(mount / each / "memory.max")
            elif "memory" in controllers.split(","):
                files.append(mount / "memory" / each / "memory.limit_in_bytes")
    return files
