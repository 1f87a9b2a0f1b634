// Prints a line of JSON for each function in the Go files that are named on standard input.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
)

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		file, err := parser.ParseFile(token.NewFileSet(), paths.Text(), nil, 0)
		if err != nil {
			continue
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				describe(paths.Text(), function)
			}
		}
	}
}

func describe(path string, function *ast.FuncDecl) {
	var tree strings.Builder
	tokens, calls := [][2]token.Pos{}, [][2]token.Pos{}
	// The first position in a file is 1.
	note := func(start token.Pos, text string) {
		tree.WriteString(text)
		if start > function.Body.Pos() {
			tokens = append(tokens, [2]token.Pos{start - 1, start - 1 + token.Pos(len(text))})
		}
	}
	ast.Inspect(function, func(node ast.Node) bool {
		fmt.Fprintf(&tree, " %T ", node)
		switch n := node.(type) {
		case *ast.Ident:
			note(n.Pos(), n.Name)
		case *ast.BasicLit:
			note(n.Pos(), n.Value)
		case *ast.BinaryExpr:
			note(n.OpPos, n.Op.String())
		case *ast.UnaryExpr:
			fmt.Fprint(&tree, n.Op)
		case *ast.AssignStmt:
			fmt.Fprint(&tree, n.Tok)
		case *ast.IncDecStmt:
			fmt.Fprint(&tree, n.Tok)
		case *ast.BranchStmt:
			fmt.Fprint(&tree, n.Tok)
		case *ast.RangeStmt:
			fmt.Fprint(&tree, n.Tok)
		case *ast.GenDecl:
			fmt.Fprint(&tree, n.Tok)
		case *ast.ChanType:
			fmt.Fprint(&tree, n.Dir)
		case *ast.CallExpr:
			fmt.Fprint(&tree, n.Ellipsis.IsValid())
			if last := len(n.Args) - 1; last >= 0 && n.Args[last].End() == n.Rparen {
				calls = append(calls, [2]token.Pos{n.Lparen, n.Rparen - 1})
			}
		}
		return true
	})
	name := function.Name.Name
	if function.Recv != nil {
		owner := ""
		ast.Inspect(function.Recv.List[0].Type, func(node ast.Node) bool {
			if n, ok := node.(*ast.Ident); ok && owner == "" {
				owner = n.Name
			}
			return true
		})
		name = owner + "." + name
	}
	json.NewEncoder(os.Stdout).Encode([]any{path, name, tree.String(), tokens, calls})
}
