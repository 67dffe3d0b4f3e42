"""What the host decides. Each setting is a flag of `semantics` and a variable SEMANTICS_<NAME>."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs
import psutil

from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.settings import Settings, setting

MB = 1_000_000
_MACHINE_BYTES = psutil.virtual_memory().total
# The bounds that replace the defaults when the command serves other machines.
FOR_A_CLASS: dict[str, int | str] = {
    "disk_mb": 2_000,
    "upload_mb": 150,
    "memory_mb": 600,
    "total_memory_mb": 1_200,
    "job_mb": 2_000,
    "job_minutes": 20,
    "server_mb": 5_000,
    "downloads": "listed",
}


@dataclass(frozen=True, kw_only=True)
class Hosting(Settings):
    data_dir: str = setting(
        "", "Data folder", "Where visitors' corpora and models are kept. Default: your data folder."
    )
    library: str = setting("", "Library", "A folder of model files that every visitor can use.")
    retention_days: int | None = setting(
        None,
        "Retention",
        "Delete a visitor's work this many days after their last visit. Default: never.",
        low=1,
        high=3650,
    )
    disk_mb: int = setting(
        20_000, "Disk", "Megabytes that each visitor may store.", low=1, high=10**7
    )
    upload_mb: int = setting(
        DEFAULT.text_bytes // MB,
        "Upload",
        "Megabytes in one uploaded file, and in one corpus after unpacking.",
        low=1,
        high=100_000,
    )
    memory_mb: int = setting(
        4_000,
        "Memory",
        "Megabytes of one model with its corpus, or of one result.",
        low=1,
        high=10**7,
    )
    total_memory_mb: int = setting(
        4_000,
        "Total memory",
        "Megabytes of open models and corpora for all visitors together.",
        low=1,
        high=10**7,
    )
    idle_minutes: int = setting(
        15, "Idle time", "Minutes after which an unused model leaves memory.", low=1, high=10**5
    )
    builds: int = setting(
        2, "Builds", "How many long jobs run at once. Short ones pass them.", low=1, high=64
    )
    job_mb: int | None = setting(
        None,
        "Job memory",
        "Megabytes for one build, upload or other job. Default: as for the server.",
        low=100,
        high=10**7,
    )
    job_minutes: int | None = setting(
        None, "Job time", "Minutes for one job. Default: no limit.", low=1, high=10**5
    )
    server_mb: int | None = setting(
        None,
        "Server memory",
        "Megabytes for the server and all its jobs. Default: 80% of the machine's.",
        low=500,
        high=10**7,
    )
    downloads: str = setting(
        "any",
        "Downloads",
        "The hub models that visitors may download: any, listed, none, or names with commas.",
    )
    user_header: str = setting(
        "",
        "Sign-in header",
        "The header in which your proxy gives the signed-in name. Work then belongs to that name.",
    )

    @property
    def is_class(self) -> bool:
        """Whether jobs have an allowance of their own, since others need the server too."""
        return bool(self.job_mb)

    @property
    def server_bytes(self) -> int:
        return self.server_mb * MB if self.server_mb else int(0.8 * _MACHINE_BYTES)

    @property
    def job_bytes(self) -> int:
        return min(self.job_mb * MB, self.server_bytes) if self.job_mb else self.server_bytes

    @property
    def limits(self) -> Limits:
        """What a visitor could not keep is refused before the work, not after it."""
        room = self.memory_mb * MB
        return DEFAULT._replace(
            text_bytes=self.upload_mb * MB,
            dense_cells=min(DEFAULT.dense_cells, room // 4),
            sparse_cells=min(DEFAULT.sparse_cells, room // 8),
        )

    @property
    def folder(self) -> Path:
        folder = self.data_dir or platformdirs.user_data_dir("semantics-lab", appauthor=False)
        return Path(folder).expanduser().absolute()

    @property
    def workspaces(self) -> Path:
        return self.folder / "workspaces"


def variable(name: str) -> str:
    return f"SEMANTICS_{name.upper()}"


@cache
def hosting() -> Hosting:
    """The settings of this process, from its environment."""
    values = {}
    for name, about in Hosting.describe().items():
        if text := os.environ.get(variable(name)):
            try:
                values[name] = about.kind(text)
            except ValueError:
                raise InputError(
                    f"{variable(name)} must be a whole number, not “{text}”."
                ) from None
    return Hosting(**values)
