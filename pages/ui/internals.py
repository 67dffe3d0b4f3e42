"""The two things that we need of Streamlit beyond its public API.

requirements.txt bounds its version for their sake, and the browser tests cover both.
"""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    """Whether the visitor pressed Back or Forward to start this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def free_upload(file_id: str) -> None:
    """Streamlit would hold an upload in memory until its tab closes."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
