"""What the app does where Streamlit's internals are as expected, and where they have changed."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages.ui import internals


def offering(address):
    message = ForwardMsg()
    message.delta.new_element.download_button.url = address
    return message.SerializeToString()


def test_only_a_download_gives_the_right_to_an_address():
    typed = ForwardMsg()
    typed.delta.new_element.text_input.default = "/media/a.csv"
    assert internals.download_in(offering("/media/a.csv")) == "/media/a.csv"
    assert internals.download_in(typed.SerializeToString()) == ""


def test_missing_internals_are_logged_and_give_nobody_a_download(monkeypatch, caplog):
    message = offering("/media/a.csv")
    for module in "runtime", "proto":
        monkeypatch.delattr(f"streamlit.{module}")
    internals.free_upload("a")
    internals.drop_uploads_over(1)
    assert internals.came_by_history() is False and internals.download_in(message) == ""
    assert caplog.text.count("does not let the app") == 4
