"""Each sample marks the lines of the wanted definition with `|` in its first column.

A `+` marks a line that only a grammar knows to be a part of it.
"""

import pytest

from memory_cli.citations.symbols import definitions, definitions_by_shape

SAMPLES = [
    ("a.py", "Pool.close", """
 class File:
     def close(self): ...
 class Pool:
|    @retry(
|        3)
|    async def close(self):
|        return 1
     def other(self): ...
"""),
    ("a.py", "close", """
 class Pool:
     def close(self): ...
|def close():
|    pass
"""),
    ("a.py", "size", """
 class Pool:
|    @property
|    def size(self): ...
|
|    @size.setter
|    def size(self, value): ...
"""),
    ("a.py", "LIMITS", """
 def f():
     LIMITS = 1
 if True:
|    LIMITS: dict = {
|        "a": 1}
"""),
    ("half_edited.py", "Pool.close", '''
 class Pool:
|    def close(
|        self,
|    ):
|        """A string
|at the margin."""
|        return 1
 def broken(:
'''),
    ("a.js", "load", """
 // function load() {}
 load(1);
|export async function load({ id }) {
|  const brace = "}" + '{' + `
|}`;
|  return /[}'"]/.test(brace);
|}
 function other() {}
"""),
    ("a.ts", "Api.get", """
 class Cache { }
 export class Api {
|  @memo()
|  async get<T>(id: string): Promise<T> {
|    return this.get(id);
|  }
   put() {}
 }
"""),
    ("a.tsx", "Button", """
|export const Button: FC<Props> = ({ label }) => (
|  <button>{label}</button>
|)
 const other = 1
"""),
    ("a.ts", "Mode", """
|type Mode =
|  | "fast"
|  | "safe"
 type Other = 1
"""),
    ("a.js", "Pool.close", """
|Pool.prototype.close = function () {
|  return 1;
|};
"""),
    ("a.go", "Server.Start", """
 func (c *Client) Start() {}
|func (s *Server) Start(ctx context.Context) error {
|	return fmt.Errorf(`}`, '}')
|}
"""),
    ("a.go", "Server", """
|type Server struct {
|	port int
|}
 func (s *Server) Start() {}
 func New() Server { return Server{} }
"""),
    ("a.rs", "Pool::get", """
 impl File { fn get(&self) {} }
 impl<'a, T: Clone> Source for Pool<'a, T> {
|    #[inline]
|    pub(crate) async fn get<'b>(&'b self) -> &'b str
|    where
|        T: Send,
|    {
|        "}"
|    }
 }
"""),
    ("A.java", "A.total", """
 public class A {
     int first() { return total(1); }
|    @Override
|    public static Map<String, int[]> total(int a)
|            throws IOException {
|        return null;
|    }
 }
"""),
    ("A.java", "A", """
|public class A {
|    public A() {
|    }
|}
"""),
    ("a.c", "parse", """
 static struct node *parse(const char *text);
 int main(void) {
     if (parse("x")) {
     }
 }
+static struct node *
|parse(const char *text)
|{
|    return 0;
|}
"""),
    ("a.c", "node", """
|struct node {
|    struct node *next;
|};
 struct node *first(void) { return 0; }
"""),
    ("a.h", "point", """
|typedef struct {
|    int x;
|} point;
"""),
    ("a.h", "MAX", """
|#define MAX(a, b) \\
|    ((a) > (b))
 #define MAXIMUM 3
"""),
    ("a.cpp", "Pool::get", """
 int File::get() { return 1; }
|std::vector<int> Pool::get(int n) const {
|    return {};
|}
"""),
    ("A.cs", "Pool.Get", """
 namespace App
 {
     public class Pool
     {
|        [HttpGet("x")]
|        public async Task<int> Get(int id)
|        {
|            return 1;
|        }
     }
 }
"""),
    ("a.rb", "Pool#close", """
 class Pool
   def close!
   end
|  def close
|    flush if open # end
|  rescue IOError
|    nil
|  end
 end
"""),
    ("a.php", "Pool::close", """
 <?php
 class Pool {
|    public function close(): void
|    {
|        echo '}';
|    }
 }
"""),
    ("a.kt", "twice", """
 fun main() { twice(1) { } }
|fun <T> twice(x: Int) =
|    x * 2
 val y = 1
"""),
    ("a.swift", "Pool.close", """
 extension Pool {
|    public func close() throws {
|    }
 }
"""),
    ("a.lua", "M.setup", """
|function M.setup(options)
|  return 1 -- end
|end
"""),
    ("a.ex", "App.Pool.get", """
 defmodule App.Pool do
|  def get(nil), do: nil
|  def get(id) do
|    id
|  end
 end
"""),
    ("deploy.sh", "deploy", """
|deploy() {
|  echo "${#args}" # }
|}
 deploy
"""),
    ("Makefile", "test", """
|test: build
|	pytest
 build:
"""),
]  # fmt: skip


@pytest.mark.parametrize(("path", "symbol", "sample"), SAMPLES, ids=[s[0] + s[1] for s in SAMPLES])
def test_a_definition_is_found_whole(path, symbol, sample):
    lines = sample.split("\n")
    marked = [number for number, line in enumerate(lines, 1) if line.startswith(("|", "+"))]
    found = definitions(path, "\n".join(line[1:] for line in lines), symbol)
    assert [definition.span for definition in found] == [(marked[0], marked[-1])]
    assert found[0].syntax or path == "half_edited.py"


@pytest.mark.parametrize(("path", "symbol", "sample"), [s for s in SAMPLES if s[0] != "a.py"])
def test_patterns_find_the_lines_that_old_digests_were_taken_of(path, symbol, sample):
    lines = sample.split("\n")
    marked = [number for number, line in enumerate(lines, 1) if line.startswith("|")]
    found = definitions_by_shape(path, "\n".join(line[1:] for line in lines), symbol)
    assert [definition.span for definition in found] == [(marked[0], marked[-1])]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "from x import load\nload()\n'def load(): ...'\n"),
        (
            "a.js",
            "import { load } from 'x';\nload(1);\nif (load(2)) {\n}\n/* function load() {} */",
        ),
        ("a.js", "load(() => {\n});\nfunction loader() {}\n"),
        ("a.c", "int main() {\n  int load;\n  return load();\n}\n"),
        ("a.go", "func main() {\n\tif load(1) {\n\t}\n}\n"),
    ],
)
def test_a_use_is_no_definition(path, text):
    assert definitions(path, text, "load") == []
