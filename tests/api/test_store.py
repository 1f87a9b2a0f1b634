"""`memory_cli.Store`."""

import inspect
import pickle
from dataclasses import is_dataclass
from datetime import date
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import memory_cli
from memory_cli import Refused, Store, api
from memory_cli.api import arguments
from memory_cli.browse.listing import SORTS
from memory_cli.store.change import CHECKS
from memory_cli.store.entry import KINDS, STATUSES, TIERS
from memory_cli.store.memory import FIELDS, TEST_FIELDS


def test_daily_loop(tmp_path):
    store = Store.init(tmp_path / "store")
    added = store.add("Deploys are on Tuesday.", "deploy day", tags=("ops",), expires_at=date.max)
    assert [match.id for match in store.search("deploying", tags="ops").matches] == [added.id]
    assert store.update(added.id, priority=80).previous == {"priority": 60}
    assert store.show(match="tuesday").memory["priority"] == 80
    assert (store.test().ok, store.bench().queries) == (True, 1)
    store.retire(added.id, "old")
    assert store.list(status="retired").total == 1
    store.restore(added.id)
    assert store.add_many([{"content": "Lunch is at noon.", "queries": ["lunch"]}]).added == 1


def test_refusal_carries_the_code_and_the_details(tmp_path):
    store = Store.init(tmp_path)
    with pytest.raises(Refused) as raised:
        store.add("Deploys are on Tuesday.", ["zebra"])
    assert raised.value.code == "unfindable"
    assert raised.value.details["failures"][0].query == "zebra"
    sent = pickle.loads(pickle.dumps(raised.value))
    assert (vars(sent), str(sent)) == (vars(raised.value), raised.value.message)


def test_open_store_sees_edits_and_can_be_read_only(project):
    store = Store(project.root, read_only=True)
    assert store.search("cache").matches == []
    project.memory("m", "The cache is cold.")
    assert len(store.search("cache").matches) == 1
    with pytest.raises(Refused, match="turned off"):
        store.retire("m")


def test_every_public_name_is_there():
    assert [getattr(memory_cli, name).__name__ for name in memory_cli.__all__] == api.__all__
    assert set(dir(memory_cli)) > set(api.__all__)


def test_every_type_that_comes_back_is_public():
    def classes_in(hint):
        if is_dataclass(hint):
            yield hint.__name__
            for inner in get_type_hints(hint, localns=public).values():
                yield from classes_in(inner)
        for inner in get_args(hint):
            yield from classes_in(inner)

    public = {name: getattr(api, name) for name in api.__all__}
    methods = [m for name, m in inspect.getmembers(Store, inspect.isfunction) if name[0] != "_"]
    returned = {name for m in methods for name in classes_in(get_type_hints(m)["return"])}
    assert returned | {"Store", "Refused"} == set(memory_cli.__all__)


def test_argument_types_name_what_the_store_knows():
    literals = (arguments.Check, arguments.Kind, arguments.Sort, arguments.Status, arguments.Tier)
    assert list(map(get_args, literals)) == [CHECKS, KINDS, tuple(SORTS), STATUSES, TIERS]
    elsewhere = {"id", "content", "queries", "status", "retired_at", "retired_reason"}
    elsewhere |= {"references", "statement"}  # The tool writes these.
    assert {*FIELDS, *TEST_FIELDS} - set(arguments.MemoryFields.__annotations__) == elsewhere


def test_python_values_are_taken_as_they_come(project):
    store, file = Store(project.root), project.write("app.py", "PORT = 80\n")
    queries = (word for word in ("port", "80"))
    store.add("The port is 80.", queries, id="m", tags={"b", "c", "a"}, citations=[Path(file)])
    assert store.show("m").memory["tags"] == ["a", "b", "c"]
    assert [match.id for match in store.search(path=file, tags=None).matches] == ["m"]
    assert store.feedback("m", useful=True, query="which port", as_test=True).tests
    assert store.test("m").total == 3
    assert store.validate(project.root / "memories/m.json").ok
    with pytest.raises(Refused, match="'owner' must be a value that JSON can hold"):
        store.update("m", owner=object())


def test_wrong_argument_is_named(project):
    store = Store(project.root)
    with pytest.raises(TypeError, match="Did you mean 'tags'"):
        store.search("x", tag="ops")
    with pytest.raises(Refused, match="limit"):
        store.search("x", limit=0)
    with pytest.raises(Refused, match="asc or desc"):
        store.list(order="up")


def test_memory_can_be_replaced_where_no_checkpoint_can_be_saved(tmp_path):
    store = Store.init(tmp_path, git=False)
    store.add("Lunch is at noon.", "lunch", id="m")
    with pytest.raises(Refused, match="checkpoint"):
        store.add("Lunch is at one.", "lunch", id="m", force=True)
    assert store.add("Lunch is at one.", "lunch", id="m", force=True, checkpoint=False).previous
