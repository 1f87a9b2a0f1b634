import pytest

from memory_cli.references.extraction import find_references


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Make sure to just run it, and make it so.", []),
        ("See https://example.com/a/b.py or mail a@b.org.", []),
        ("`app/(shop)/[id]/page.tsx`", ["app/(shop)/[id]/page.tsx"]),
        ("`src/<name>/x.py`, `src/{a,b}.ts` and `~/x/y.sh`", ["src/", "src/"]),
        ("`t/test_a.py::test_b`, **a/b.go:12**", ["t/test_a.py", "test_b", "a/b.go"]),
        ("[x](<a b.md>) [y](c%20d.md#z) [w](#top)", ["a b.md", "c d.md", "c d.md#z"]),
        ("`cd ui && pnpm --filter x run e2e`", ["pnpm --filter x run e2e"]),
        ("`@scope/pkg`, `@scope/*` and @docs/a.md", ["docs/a.md"]),
        ("`python -m tox run -e lint`, `uvx nox -s docs`", ["tox run -e lint", "nox -s docs"]),
        ("`pnpm install`, `make test-<name>`", []),
        ("```sh\nA_B=1 just fmt\n```\nfoo_bar", ["A_B", "just fmt", "foo_bar"]),
        ("```sh\nPR_ID=$(gh pr view)\necho $PR_ID $API_KEY\n```", ["API_KEY"]),
        ("```ts\nimport x from './a/b.js'\nmyFn('c/d.txt')\n```", ["./a/b.js"]),
        ("运行`make gen`。配置在src/a.py里。", ["make gen", "src/a.py"]),
    ],
)
def test_what_a_text_refers_to(text, expected):
    assert [reference.label for reference in find_references(text)] == expected


def test_a_long_line_of_any_shape_is_read():
    for unit in ("`", "a/", "[", "](", "make ", "a@", "{", "a=", "npm -a "):
        assert all(found.name for found in find_references(unit * 5000))
