"""Each kind of name is anchored at its declaration, and only its own edit is a change."""

import pytest

from memory_cli.citations.anchoring import span_of
from memory_cli.citations.symbols import blank_comments, definitions
from memory_cli.citations.text import CitedFile

# `11` is within the cited definition, and `22` is beside it.
SAMPLES = [
    ("a.py", "A.b", "class A:\n    a, b = 1, 11\n    c = 22\n", "2"),
    ("a.go", "S.size", "package a\ntype S struct {\n\tsize [11]int\n\tn [22]int\n}", "3"),
    ("a.go", "(*S).Size", "package a\nfunc (s *S[T]) Size() { f(11) }\nvar n = 22", "2"),
    ("a.go", "Size", "package a\ntype T struct{ Size [22]int }\nfunc (S) Size() { f(11) }", "3"),
    ("a.go", "B", "package a\nconst (\n\tA = 22\n\tB = 11\n)", "4"),
    ("a.rs", "E::B", "enum E {\n    A = 22,\n    #[x(11)]\n    /// Doc.\n    B,\n}", "3-5"),
    ("a.rs", "S.b", "struct S { a: [u8; 22], b: [u8; 11] }", "1"),
    ("a.rs", "S.f", "impl<'a> T for &'a S<u8> { fn f() { 11 } fn g() { 22 } }", "1"),
    ("Makefile", "T", "T := 11\n$(T):\n\tget 22", "1"),
    ("a.ts", "E.B", "export enum E { A = 22, B = 11, C }", "1"),
    ("a.ts", "b", "export const a = 22,\n  b = 11;", "1-2"),
    ("a.ts", "Options.b", "interface Options {\n  a: 22;\n  b?: 11;\n}", "3"),
    ("a.js", "limits.b", "const limits = {\n  a: 22,\n  'b': 11,\n};", "3"),
    ("a.tsx", "A", "function A() {\n  return <ol>\n<li>a) x</li>\n<li>11</li></ol>;\n}\n22", "1-5"),
    ("a.py", "A.b", "class A:\n def __init__(self):\n  self.a = 22\n  self.b = 11", "4"),
    ("a.go", "S.Base", "package a\ntype S struct {\n\t*p11.Base\n\tn [22]int\n}", "3"),
    ("a.ts", "A.b", "class A { constructor(private a = 22, readonly b = 11) {} }", "1"),
    ("a.cs", "R.B", "record R(int A = 22, int B = 11);", "1"),
    ("a.php", "A::$b", "<?php class A { function __construct($a = 22, public $b = 11) {} }", "1"),
    ("a.rb", "A#b11", "class A\n  attr_reader :a22, :b11\nend", "2"),
    ("a.rb", "A.b", "class A\n  scope :a, -> { 22 }\n  scope :b, -> { 11 }\nend", "3"),
    ("Rakefile", "b", "task :a do\n  22\nend\ntask b: :a do\n  11\nend", "4-6"),
    ("a.swift", "E.b", "enum E: Int { case a = 22, b = 11 }", "1"),
    (".eslintrc", "rules.b", '{"rules": {"a": 22, "b": 11}}', "1"),
    ("a.md", "Install", "# 🚀 [Install](a.md) {#i}\n11\n\n<!-- 22 -->\n# Use\n22", "1-4"),
    ("a.md", "first-steps", "# First steps\n11\n# Use\n22", "1-2"),
    ("A.java", "A.B", "class A {\n  static int B = 11;\n  int c = 22;\n}", "2"),
    ("A.java", "E.B", "enum E { A(22), B(11) }", "1"),
    ("a.kt", "P.b", "class P(val a: Int = 22) {\n    val b = 11\n}", "2"),
    ("a.swift", "E.b", "enum E: Int {\n  case a = 22\n  case b = 11\n}", "3"),
    ("a.c", "B", "enum e { A = 22,\n B = 11 };", "2"),
    ("a.c", "names", "static int names[] = {11};\nint n = 22;", "1"),
    ("a.cpp", "n::S::b", "namespace n {\nstruct S { int a = 22;\n int b = 11; };\n}", "3"),
    ("A.cs", "A.B", "class A {\n  const int B = 11;\n  int C { get; } = 22;\n}", "2"),
    ("a.rb", "A#f", "class A\n  def f\n    x(<<E)\ntext\nE\n    11\n  end\n  B = 22\nend", "2-7"),
    ("a.rb", "SQL", "SQL = <<~E\n  11\nE\nB = 22", "1-3"),
    ("a.php", "A::B", "<?php class A {\n const B = 11;\n public $c = 22; }", "2"),
    ("a.lua", "M.b", "M.a = 22\nM.b = 11", "2"),
    ("a.ex", "A.wait", "defmodule A do\n  @wait 11\n  def f, do: 22\nend", "2"),
    ("a.sh", "B", "A=22\nexport B=11", "2"),
    ("Makefile", "LINT", "LINT ?= v2.11.0\nGO := 22\n", "1"),
    ("Makefile", "A", "A = $(shell go -f '{{.V}}' \\\n\t|| (echo 11 >&2))\nB := 22", "1-2"),
    ("Makefile", "A", "A = 1 # 22\nB = 22\nA += 11", "1"),
    ("Makefile", "a", "a:\nifdef X\n\tb 11\nendif\nifdef Y\nC = 22\nendif", "1-4"),
    ("Makefile", "db:up", "db\\:up:\n\tA=11 b\ndb:\n\tA=22 b", "1-2"),
    ("a.mk", "T", "define T\na: 11\nendef\nb: 22", "1-3"),
    ("Makefile", "lint", "lint: a\n\trun 11\n\n# Tests.\ntest:\n\trun 22\n", "1-2"),
    ("package.json", "scripts.test", '{"scripts": {"test": "11", "test:e2e": "22"}}', "1"),
    ("package.json", "scripts.test:e2e", '{"scripts": {"test": "22",\n"test:e2e": "11"}}', "2"),
    ("ci.yml", "jobs.plan", "jobs:\n  plan:\n    n: 11\n\n  # Next.\n  apply:\n    n: 22", "2-3"),
    ("ci.yml", "steps.1.run", "steps:\n  - run: a 22\n  - run: |\n      b 11\n", "3-4"),
    ("p.toml", "tool.ruff", "[tool.ruff]\na = 11\n\n# Types.\n[tool.mypy]\na = 22", "1-2"),
    ("p.toml", "tool.ruff", "[tool.ruff]\n[tool.mypy]\na = 22\n[tool.ruff.lint]\na = 11", "1"),
    ("p.toml", "project.version", '[project]\nname = "22"\nversion = "11"', "3"),
    ("README.md", "Install", "# A\n## Install\n```\n# 1\n```\n### B\n11\n\n## Use\n22", "2-7"),
    ("README.md", "Node.js 20", "# Node.js 20\n11\n# Use\n22", "1-2"),
    ("a.dart", "f", "int f() {\n  return 11;\n}\nint g() => 22;", "1-3"),
    ("a.js", "inner", "function f() {\n  const inner = 11;\n  return 22;\n}", "2"),
]


@pytest.mark.parametrize(("path", "symbol", "text", "lines"), SAMPLES)
def test_a_name_is_anchored_at_its_declaration(path, symbol, text, lines):
    file = CitedFile(path, text.encode())
    citation = file.describe(span_of({"path": path, "symbol": symbol}, file), symbol)
    assert citation["lines"] == lines
    assert CitedFile(path, text.replace("22", "33").encode()).locate(citation)
    assert not CitedFile(path, text.replace("11", "33").encode()).locate(citation)


def test_deep_nesting_is_no_error():
    [found] = definitions("a.js", f"const a = b{'.c()' * 3000};", "a")
    assert found.syntax().count("c") == 3000


def test_comments_are_blanked_in_place():
    assert blank_comments("a.py", '"""é\nb"""\nx = "#"  # ü') == '    \n    \nx = "#"     '
    assert blank_comments("a.txt", "# a") == "# a"
