"""All that we need of Streamlit beyond its public API.

Where a new Streamlit lacks one of these, the app goes on without the feature, and logs a warning.
Only downloads stop, since it would no longer be known whose they are.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

_inside: Any = st  # its inner modules are looked up when used, so that a missing one is caught


@contextmanager
def _optional(feature: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, TypeError) as error:
        logging.getLogger(__name__).warning(
            "Streamlit %s does not let the app %s: %s", st.__version__, feature, error
        )


def came_by_history() -> bool:
    """Whether the visitor pressed Back or Forward to start this run."""
    with _optional("notice Back and Forward"):
        context = _inside.runtime.scriptrunner.get_script_run_ctx()
        return bool(context and context.is_history_navigation)
    return False


def free_upload(file_id: str) -> None:
    """Streamlit would hold an upload in memory until its tab closes."""
    with _optional("free an upload"):
        if context := _inside.runtime.scriptrunner.get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def drop_uploads_over(most: int) -> None:
    """Those of any tab whose waiting files hold more than so many bytes together."""
    with _optional("limit a batch of uploads"):
        held = _inside.runtime.Runtime.instance().uploaded_file_mgr
        for tab, files in list(held.file_storage.items()):
            if sum(len(file.data) for file in list(files.values())) > most:
                held.remove_session_files(tab)


def download_in(data: bytes) -> str:
    """The address of the download that one of Streamlit's messages offers to a page, or ""."""
    if b"/media/" in data:
        with _optional("serve downloads"):
            # Only these two fields count, so typing an address into a box gives no right to it.
            message = _inside.proto.ForwardMsg_pb2.ForwardMsg.FromString(data)
            made_on_click = message.backend_operation_response.deferred_file.url
            return made_on_click or message.delta.new_element.download_button.url
    return ""
