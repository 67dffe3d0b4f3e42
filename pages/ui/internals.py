"""All that we need of Streamlit beyond its public API.

Where a new Streamlit lacks one of these, the app goes on without the feature, and logs a warning.
Only downloads stop, since it would no longer be known whose they are.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st


@contextmanager
def _optional(feature: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, ImportError, TypeError) as error:
        logging.getLogger(__name__).warning(
            "Streamlit %s does not let the app %s: %s", st.__version__, feature, error
        )


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def came_by_history() -> bool:
    """Whether the visitor pressed Back or Forward to start this run."""
    with _optional("notice Back and Forward"):
        context = _run_context()
        return bool(context and context.is_history_navigation)
    return False


def free_upload(file_id: str) -> None:
    """Streamlit would hold an upload in memory until its tab closes."""
    with _optional("free an upload"):
        if context := _run_context():
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def drop_uploads_over(most: int) -> None:
    """Those of any tab whose waiting files hold more than so many bytes together."""
    with _optional("limit a batch of uploads"):
        from streamlit.runtime import Runtime

        held: Any = Runtime.instance().uploaded_file_mgr
        for tab, files in list(held.file_storage.items()):
            if sum(len(file.data) for file in list(files.values())) > most:
                held.remove_session_files(tab)


def download_in(data: bytes) -> str:
    """The address of the download that one of Streamlit's messages offers to a page, or ""."""
    if b"/media/" in data:
        with _optional("serve downloads"):
            from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

            # Only these two fields count, so typing an address into a box gives no right to it.
            message = ForwardMsg.FromString(data)
            made_on_click = message.backend_operation_response.deferred_file.url
            return made_on_click or message.delta.new_element.download_button.url
    return ""
