"""What counts as a change of the definition `f`."""

import pytest

from memory_cli.citations.anchoring import span_of
from memory_cli.citations.text import CitedFile

LAYOUT = [
    ("a.py", "f = g(a, 'b')", 'f = g(\n    a,\n    "b",\n)'),
    ("a.py", "f = a+b", "f = (\n    a  # Why.\n    + b\n)"),
    ("a.py", "f = 'it\\'s ' 'so', 0XFF, 1.", 'f = ("it\'s so", 0xFF, 1.0)'),
    ("a.py", "f = f'{a+1}'", 'f = f"{a + 1}"'),
    ("a.py", 'def f():\n    """Old."""\n    g()', "def f():\n  g()  # New."),
    ("a.ts", "const f = a => ({'b': 'c'})", 'const f = (a) => ({\n  b: "c",\n});'),
    ("a.ts", "type f = 'a' | 'b' | 'c'", 'type f =\n  | "a"\n  | "b"\n  | "c";'),
    ("a.tsx", "const f = <p>a <b/></p>", 'const f = (\n<p>\n  a{" "}\n  <b />\n</p>\n);'),
    ("a.go", "func f() { g(a); h() }", "func f() {\n\t// Why.\n\tg(\n\t\ta,\n\t)\n\th()\n}"),
    ("a.rs", "fn f() { g(|a| b, v![c]) }", "fn f() {\n g(|a| {\n b\n }, v![c,],)\n}"),
    ("a.rs", "fn f() { match a { B => return, } }", "fn f() { match a { B => { return; } } }"),
    ("a.rb", "def f\n  g('a')\nend", 'def f\n  # Why.\n  g(\n    "a",\n  )\nend'),
    ("a.php", "<?php function f() { g('a'); }", '<?php function f()\n{\n  g("a",);\n}'),
    ("a.yml", "f: {a: [b, 'c']}", 'f:\n    a:\n    - "b" # Why.\n    - c'),
    ("Makefile", "f:=a b", "f := a \\\n  b # Why."),
    ("a.rb", "f = %w(a b) + %i(c)", "f = %w[a b] + %i[c]"),
    ("a.ex", "def f(a), do: g(a)", "def f(a),\n  do:\n    g(a)"),
    ("a.toml", "f = ['a']", 'f = [\n  "a", # Why.\n]'),
    ("a.json", '{"f":[1,2]}', '{\n  "f": [\n    1,\n    2\n  ]\n}'),
    ("a.md", "# f\n* a *b*\nc", "f\n=\n\n- a _b_ c"),
    ("a.c", "#define f(a) (a+1) // Old.", "#define f(a) \\\n  (a + 1) // New."),
    ("a.rb", "def f()\n  a.each { |b| c }\nend", "def f\n  a.each do |b|\n    c\n  end\nend"),
    ("a.rb", "def f\n  if (a) then b end\nend", "def f\n  if a\n    b\n  end\nend"),
    ("a.java", "enum f {A; B b = (a) -> c;}", "enum f {\n  A,\n  ;\n  B b = a -> c;\n}"),
    ("a.java", 'class f { S s = """\n a\n """; }', 'class f { S s = """\n   a\n   """; }'),
    ("a.kt", 'val f = """\n a\n """.trimIndent()', 'val f = """\n  a\n  """\n  .trimIndent()'),
    ("a.swift", 'func f() { if (a) { g("""\n b\n """) } }', 'func f() { if a { g("""\nb\n""") } }'),
    ("a.cs", "class f { int a; }", "class f {\n#region Why\nint a;\n#endregion\n}"),
    ("a.php", "<?php function f() { g(array(new A)); }", "<?php function f() { g([new A()]); }"),
    ("a.ex", "def f, do: (a + 10000)", "def f, do: a + 10_000"),
    ("a.sh", "function f { a=`b`; }", "f() {\n  a=$(b)\n}"),
    ("a.sh", 'f="$(a >b)"', 'f="$(\n  a > b\n)"'),
    ("a.h", "API Result f(int a);", "API Result\nf(int a);"),
    ("a.h", "#  define f 1", "#define f 1"),
]
CHANGES = [
    ("run", "#!python\ndef f():\n if a:\n  b\n  c", "#!python\ndef f():\n if a:\n  b\n c"),
    ("a.c", "void f() { for (a;;) {} }", "void f() { for (;a;) {} }"),
    ("a.js", "function f() { for (a;;) {} }", "function f() { for (;;a) {} }"),
    ("a.c", '#define f "a b"', '#define f "a  b"'),
    ("a.c", '#define f "ftp://a"', '#define f "ftp://b"'),
    ("a.h", "char *f(int);", "char *f(long);"),
    ("a.c", "static int f;", "static long f;"),
    ("a.java", "record A(int f) {}", "record A(long f) {}"),
    ("a.kt", 'val f = """\n a"""', 'val f = """\n  a"""'),
    ("a.rb", "def f\n  g a { b }\nend", "def f\n  g a do b end\nend"),
    ("a.rb", "def f\n  super()\nend", "def f\n  super\nend"),
    ("a.rb", "def f(a)\nend", "def f\n  a\nend"),
    ("a.ts", "function f() {}", "export function f() {}"),
    ("a.py", "def f():\n  for a in b:\n    c\n    d", "def f():\n  for a in b:\n    c\n  d"),
    ("a.py", "f = (a + b) * c", "f = a + b * c"),
    ("a.py", "f = (a,)", "f = (a)"),
    ("a.py", "f = a[b,]", "f = a[b]"),
    ("a.py", "f = 'a b'", "f = 'a  b'"),
    ("a.py", "f = 'a'", "f = b'a'"),
    ("a.py", "f = '{a}'", "f = f'{a}'"),
    ("a.py", "f = '\\n'", "f = r'\\n'"),
    ("a.py", "f = ['a', 'b']", "f = ['a' 'b']"),
    ("a.py", "f = g()", "f = g"),
    ("a.py", "f = 10", "f = 100"),
    ("a.py", "class A:\n  f = 1", "class A:\n  g = 1\n'''\n  f = 1\n'''"),
    ("a.js", "const f = [a]", "const f = [, a]"),
    ("a.js", "function f() { return a }", "function f() { return\na }"),
    ("a.js", "a()\nconst f = 1\nb()", "/*\na()\nconst f = 1\nb()\n*/"),
    ("a.js", "const f = a\nb()", "const f = a\n  // Why.\n  .c()\nb()"),
    ("a.go", "func f(a, b T) {}", "func f(a, b U) {}"),
    ("a.go", "func f(a T) {}", "func f(a, T) {}"),
    ("a.go", "func f(A, B) {}", "func f(A) B {}"),
    ("a.rs", "fn f() { a }", "fn f() { a; }"),
    ("a.rs", "fn f() { v![a; 2] }", "fn f() { v![a, 2] }"),
    ("a.rs", "/// Doc.\nfn f() {}", "#[test]\n/// Doc.\nfn f() {}"),
    ("a.rb", "def f = '#{a}'", 'def f = "#{a}"'),
    ("a.sh", "f() { echo '$a'; }", 'f() { echo "$a"; }'),
    ("a.sh", "f() { a; b; }", "f() { a b; }"),
    ("a.sh", "f() { (cd a); }", "f() { cd a; }"),
    ("a.yml", "f:\n  a:\n    b: 1\n    c: 2", "f:\n  a:\n    b: 1\n  c: 2"),
    ("a.yml", "f: '3.10'", "f: 3.10"),
    ("a.yml", "f: yes", "f: no"),
    ("a.md", "# f\n[a](b)", "# f\n[a](c)"),
]


def holds(path, before, after, **cited):
    file = CitedFile(path, before.encode())
    citation = file.describe(span_of({"path": path, **cited}, file), cited.get("symbol"))
    return CitedFile(path, after.encode()).locate(citation) is not None


@pytest.mark.parametrize(("path", "before", "after"), LAYOUT)
def test_layout_is_no_change(path, before, after):
    assert holds(path, before, after, symbol="f")


@pytest.mark.parametrize(("path", "before", "after"), CHANGES)
def test_another_meaning_is_a_change(path, before, after):
    assert not holds(path, before, after, symbol="f")
    assert not holds(path, before, after)


def test_a_whole_file_may_be_formatted_but_its_comments_count():
    assert holds("a.py", "#Why.\nf( 'a' )", '# Why.\nf("a")')
    assert not holds("a.py", "# Why.\nf()", "# How.\nf()")


def test_lines_go_by_their_text_and_their_nesting():
    loop = "for a in b:\n    c(d, e)\n    f()"
    assert holds("a.py", loop, "for a in b:\n  c(d,\n    e)\n  f()", lines="1-3")
    assert not holds("a.py", loop, loop.replace("    f", "f"), lines="1-3")
    assert not holds("a.py", loop, loop.replace("e)", "e)  # Why."), lines="1-3")
