"""What we need of Streamlit beyond its public API.

pyproject.toml bounds its version for this file's sake, and the browser tests cover all of it.
"""

from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    """Whether the visitor pressed Back or Forward to start this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def free_upload(file_id: str) -> None:
    """Streamlit would hold an upload in memory until its tab closes."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def drop_uploads_over(most: int) -> None:
    """Those of any tab whose waiting files hold more than so many bytes together."""
    held: Any = Runtime.instance().uploaded_file_mgr
    for tab, files in list(held.file_storage.items()):
        if sum(len(file.data) for file in list(files.values())) > most:
            held.remove_session_files(tab)
