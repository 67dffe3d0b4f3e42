"""Where Streamlit's messages to a page name a download. See semantics/web/downloads.py."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


def address_in(data: bytes) -> str:
    """Only these two fields count, so typing an address into a box gives no right to it."""
    if b"/media/" not in data:
        return ""
    message = ForwardMsg.FromString(data)
    made_on_click = message.backend_operation_response.deferred_file.url
    return made_on_click or message.delta.new_element.download_button.url
