from hypothesis import example, given
from hypothesis import strategies as st

from memory_cli.authoring.candidate import with_defaults
from memory_cli.store.ids import id_fault
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace


def test_any_text_gives_an_id_that_may_be_used(project):
    snapshot = current(Workspace(project.root))

    @given(st.text() | st.text("._-/ aC1+"))
    @example(".NET 8 is required")
    def check(content):
        assert id_fault(with_defaults(snapshot, {"content": content})["id"]) is None

    check()
