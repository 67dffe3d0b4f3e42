"""Drive pages without a browser."""

import ast
import dataclasses
import uuid
from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import semantics
from pages.ui import output, state
from semantics.corpus import samples
from semantics.paths import APP
from server import snippets, startup
from server.jobs import queue
from server.workspace import open_workspace


class Visitor:
    """One visitor with a workspace of their own. `at` is the AppTest of the page last opened."""

    def __init__(self):
        self.workspace = open_workspace(None)
        self.files = {}  # those that the last run sent to the browser, by name

    def use(self, space):
        self.workspace.active_model = key = self.workspace.add_model(space)
        self.workspace.active_corpus = space.corpus.key if space.corpus else None
        return self.workspace.model(key)

    def open(self, page, **query):
        self.at = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
        self.at.session_state["_workspace"] = self.workspace
        self.at._page_hash = calc_hash(page)  # switch_page cannot reach pages outside this folder
        self.at.query_params.update(query)
        return self.run()

    def run(self):
        """Run the page, and again after each job that it starts. It may not raise."""
        self.files.clear()
        for _ in range(10):
            self.at.run()
            assert not self.at.exception, "\n".join(
                [*self.at.exception[0].stack_trace, self.at.exception[0].value]
            )
            jobs = queue().active(self.workspace.owner)
            if not jobs and not any(button.label == "Cancel" for button in self.at.button):
                return self.at
            assert all(job.wait(300) for job in jobs)
        raise AssertionError("The page keeps starting jobs.")

    def click(self, label):
        next(button for button in self.at.button if label in button.label).click()
        return self.run()

    @property
    def address(self):
        """The query that the browser would show."""
        query = self.at.session_state["_address"].query
        return {name: values[0] if len(values) == 1 else values for name, values in query.items()}

    @property
    def result(self):
        """The Result that the view returned, or None."""
        return self.at.session_state["_frame"].result

    @property
    def text(self):
        """All that the page says, with Markdown's escapes removed."""
        kinds = "title subheader markdown caption text info warning error success".split()  # noqa: SIM905
        said = [element.value for kind in kinds for element in getattr(self.at, kind)]
        said += [button.label for button in self.at.button]
        return "\n".join(said).replace("\\", "").replace("\u2060", "")

    def check_code(self):
        """Run "Show the code" in the current folder; its last line must give the table."""
        if not (self.result and self.result.code):
            return 0
        table, code = self.result.table, self.result.code
        for entry in self.workspace.models():
            if not entry.shared:
                space = self.workspace.model(entry.key)
                space.save(
                    snippets.file_name(space), corpus=space.corpus is not None, metadata=True
                )
        *steps, last = ast.parse(code).body
        names = {}
        exec(compile(ast.Module(steps, []), "snippet", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "snippet", "eval"), names)
        assert value is not None, code
        if table is not None:
            pd.testing.assert_frame_equal(value, table, check_dtype=False, atol=1e-4, obj=code)
        return 1


def sample_corpus(name, **options):
    """For code snippets, which would each read the same two million words again."""
    if options or name != "sotu":
        return samples.sample_corpus(name, **options)
    return dataclasses.replace(state.sample(name), key=uuid.uuid4().hex)


@pytest.fixture
def visitor(monkeypatch, tmp_path):
    person, send = Visitor(), output.send

    def receive(data, name):
        person.files[name] = data
        send(data, name)

    monkeypatch.setattr(output, "send", receive)
    monkeypatch.setattr(startup, "warm_up", lambda: None)
    monkeypatch.setattr("server.process.start_early", lambda: None)
    for module in ("elements.widgets.button", "commands.execution_control"):  # links between pages
        monkeypatch.setattr(f"streamlit.{module}.get_main_script_directory", lambda _: str(APP))
    # Each AppTest would look through every installed package for components. Ours are inline.
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
    monkeypatch.setattr(semantics, "sample_corpus", sample_corpus)
    monkeypatch.chdir(tmp_path)
    return person
