import pytest

from tests.support.context import included

PYTHON_TRACE = """Traceback (most recent call last):
  File "/home/ci/build/app/server.py", line 3, in handle
    return 1 / 0
ZeroDivisionError: division by zero"""


@pytest.fixture
def cited(store):
    store.memory("tags", "Build constraints go first.", citations=["pkg/a.go"])
    store.memory("once", "Never runs twice at once.", citations=["app/server.py::Server.handle"])
    store.memory("jitter", "It must stay randomised.", citations=["app/net.py::retry_policy"])
    store.memory("phony", "Every target is phony.", citations=["Makefile"])
    return store


@pytest.mark.parametrize(
    ("prompt", "entry"),
    [
        ("a.go:9:1: vet fails here, fix it", "tags"),
        ("./pkg/a.go:9:1: undefined: x", "tags"),
        ("have a look at @pkg/a.go.", "tags"),
        (r"C:\work\repo\pkg\a.go(9,1): error", "tags"),
        ("--- a/pkg/a.go", "tags"),
        (r"C:\Users\Ann Lee\my repo\pkg\a.go:9 panics", "tags"),
        ("    at run (/Users/ann/My Side Projects/x/pkg/a.go:9:1)", "tags"),
        ("open $HOME/code/pkg/a.go", "tags"),
        ("\texample.com/acme/shop/pkg/a.go:9 +0x1d", "tags"),
        ("run@http://localhost:5173/pkg/a.go?t=1:9:1", "tags"),
        ("看一下a.go的问题", "tags"),
        ("Server.handleの挙動を教えて", "once"),
        (PYTHON_TRACE.replace("build/app/", ""), "once"),
        pytest.param(PYTHON_TRACE.join(["\nstarted\n" * 500] * 2), "once", id="paste"),
        (PYTHON_TRACE, "once"),
        ("    at Server.handle (/srv/dist/bundle.js:1:4410)", "once"),
        ("main.(*Server).handle(0xc000010000)", "once"),
        ("why is retry_policy so slow?", "jitter"),
        ("tidy the Makefile", "phony"),
    ],
)
def test_a_named_file_or_symbol_brings_what_cites_it(cited, prompt, entry):
    assert included(cited, prompt) == [entry]


@pytest.mark.parametrize(
    "prompt",
    [
        "other/pkg/a.go is too long",
        "data.go is too long",
        "example.com/other/lib@v1.2.0/pkg/a.go:9 +0x1d",
        "can you handle the server?",
        "Client.handle is slow",
        'File "/usr/lib/python3.12/http/server.py", line 432, in handle',
        'File "/usr/lib/python3/site-packages/app/server.py", line 3',
    ],
)
def test_a_name_that_is_only_alike_brings_nothing(cited, prompt):
    assert included(cited, prompt) == []


@pytest.mark.parametrize(
    ("path", "prompt"),
    [
        ("app/(shop)/[id]/page.tsx", "./app/(shop)/[id]/page.tsx:1:1"),
        ("app/(shop)/[id]/page.tsx", "at Page (/build/app/(shop)/[id]/page.tsx:1:1)"),
        ("routes/$id.tsx", "routes/$id.tsx:1 is wrong"),
        ("docs/My Notes.md", "reword 'docs/My Notes.md'"),
    ],
)
def test_a_path_may_have_brackets_a_dollar_or_a_space(store, path, prompt):
    store.memory("meant", "It is generated.", citations=[path])
    assert included(store, prompt) == ["meant"]


def test_a_bare_name_of_two_cited_files_brings_neither(cited):
    cited.memory("other", "It is generated.", citations=["cmd/a.go"])
    assert included(cited, "a.go is too long") == []
    assert included(cited, "cmd/a.go is too long") == ["other"]


def test_the_named_line_comes_before_the_rest_of_its_file(store):
    for start in range(10, 70, 10):
        store.memory(f"at-{start}", "Order matters.", citations=[f"big.c:{start}-{start + 9}"])
    found = included(store, "big.c:63:5: warning: unused variable")
    assert (found[0], len(found)) == ("at-60", 4)


def test_an_imported_line_is_not_about_the_file_that_it_came_from(store):
    store.memory("tabs", "Indent with tabs.", source="AGENTS.md", citations=["AGENTS.md:3"])
    assert included(store, "reword AGENTS.md") == []
