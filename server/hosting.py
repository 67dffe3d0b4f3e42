"""What the host decides. Each setting is a flag of `semantics` and a variable SEMANTICS_<NAME>."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import platformdirs
import psutil

from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.settings import Setting, Settings, setting
from server.cgroup import capped

MB = 1_000_000
_MACHINE_BYTES = psutil.virtual_memory().total
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_FORMS = {  # what a value must match, and that in words
    "allow_host": (
        r"[\w*.-]+|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*",
        "a name such as lab.example.edu",
    ),
    "allow_frame": (
        r"https?://(\*\.)?[a-zA-Z\d.-]+(:\d+)?/?",
        "a site such as https://example.edu",
    ),
    "path_prefix": (r"(/?[\w@~%+-][\w@~%+.-]*+)*/?", "a path such as /lab"),
    "class_code": (r"\s*\S.{4,98}\S\s*", "6 to 100 characters long"),
    "user_header": (r"[a-zA-Z\d_-]+", "a header's name, such as X-Forwarded-User"),
}
# The bounds that replace the defaults when other machines are served.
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
        "Pretrained models that visitors may download: any, listed, none, or names with commas.",
    )
    allow_host: tuple[str, ...] = setting(
        (), "Names", "The names in visitors' addresses, such as a proxy's. Others are refused."
    )
    allow_frame: tuple[str, ...] = setting(
        (), "Frames", "Sites that may show the app in a frame, such as https://example.edu."
    )
    path_prefix: str = setting("", "Path", "The path under which the app is served, such as /lab.")
    class_code: str = setting("", "Class code", "Visitors must type this once to get in.")
    user_header: str = setting(
        "",
        "Sign-in header",
        "The header in which your proxy gives the signed-in name. Work then belongs to that name.",
    )
    temporary: bool = setting(
        False, "Temporary", "Tell visitors that this host loses their work when it restarts."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (pattern, wanted) in _FORMS.items():
            value = getattr(self, name)
            for text in value if isinstance(value, tuple) else [value]:
                if text and not re.fullmatch(pattern, text):
                    raise InputError(f"--{name.replace('_', '-')} must be {wanted}, not “{text}”.")

    @property
    def path(self) -> str:
        """The prefix as a browser writes it, with no slash at its end."""
        return quote("/" + unquote(self.path_prefix).strip("/"), safe="/@+").rstrip("/")

    @property
    def is_class(self) -> bool:
        """Whether jobs have an allowance of their own, since others need the server too."""
        return bool(self.job_mb)

    @property
    def server_bytes(self) -> int:
        wanted = self.server_mb * MB if self.server_mb else int(0.8 * _MACHINE_BYTES)
        return capped(wanted, 0.8)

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
    values = {
        name: _read(about, text)
        for name, about in Hosting.describe().items()
        if (text := os.environ.get(variable(name), "").strip())
    }
    values.setdefault("temporary", "SPACE_ID" in os.environ)  # Hugging Face wipes a Space's disk
    defaults: dict[str, Any] = FOR_A_CLASS if values.get("allow_host") else {}
    return Hosting(**defaults | values)


def _read(about: Setting, text: str) -> Any:
    if about.kind is tuple:
        return text.replace(",", " ").split()
    try:
        return _TRUTH[text.lower()] if about.kind is bool else about.kind(text)
    except (KeyError, ValueError):
        wanted = "1 or 0" if about.kind is bool else "a whole number"
        raise InputError(f"{variable(about.name)} must be {wanted}, not “{text}”.") from None


def codespace() -> list[str]:
    """In GitHub Codespaces, the names that its ports are forwarded to. Elsewhere, none."""
    name = os.environ.get("CODESPACE_NAME")
    domain = os.environ.get("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN")
    return [f"{name}-*.{domain}"] if name and domain else []
