import pytest

from memory_cli.references.targets import RUNNERS, defines, runners_of


@pytest.mark.parametrize(
    ("path", "text", "present", "absent"),
    [
        ("Makefile", ".PHONY: old\nX := y\na b: c\n\techo d: e\n", ["a", "b"], ["old", "X", "d"]),
        ("x/rules.mk", "test-%:\nT = p \\\n q\n$(T): z\n%:\n", ["test-unit", "p", "q"], ["z"]),
        ("justfile", "x := 'a'\n@t *a='b':\n  s: 1\nalias u := t\n", ["t", "u"], ["x", "s"]),
        ("package.json", '{"scripts": {"a:b": ""}, "name": "n"}', ["a:b"], ["name"]),
        ("package.json", "<<<<<<< broken", ["anything"], []),
        ("tasks.toml", '["test:unit"]\nalias = ["u"]\n', ["test:unit", "u"], ["alias"]),
        ("Taskfile.yml", "tasks:\n  build:\n    cmds: []\n", ["build"], ["tasks"]),
        ("Taskfile.yml", "tasks:\n  up*:\n    aliases: [u]\n", ["up", "up-x", "u"], ["down"]),
        ("tox.ini", "envlist =\n  py{38,39}\n[testenv:doc]\ndeps = x\n", ["py39", "doc"], ["x"]),
        ("noxfile.py", '@session(name="a-b")\ndef c(session):\ndef d():', ["a-b", "c"], ["d"]),
        ("hatch.toml", "[envs.default.scripts]\na = ''\n[envs.b]\n", ["a", "b:a"], ["b"]),
        ("mix.exs", '  def aliases do\n   "a.b": ["c"],\n   t: ["t -q"]\n  end', ["a.b"], ["t"]),
        ("a.rake", "namespace :a do\n  task :b\nend\ntask c: :d\n", ["a:b", "c"], ["b", "d"]),
    ],
)
def test_the_targets_of_a_manifest(path, text, present, absent):
    targets = RUNNERS[runners_of(path)[0]].parse(text)
    assert [name for name in present + absent if defines(targets, name)] == present
