// For each path on stdin, prints a digest of the program as Go reads it, or "invalid".
package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"regexp"
)

var directive = regexp.MustCompile(`^//(go:|line |export |extern )`)

// digest covers the tokens, the tree's shape, and what each directive is attached to.
func digest(path string) string {
	source, _ := os.ReadFile(path)
	files, hash := token.NewFileSet(), sha256.New()
	file, err := parser.ParseFile(files, path, source, parser.ParseComments)
	if err != nil {
		return "invalid"
	}
	var tokens scanner.Scanner
	tokens.Init(files.AddFile(path, -1, len(source)), source, nil, 0)
	for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
		fmt.Fprintln(hash, kind, text)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		group, isComment := node.(*ast.CommentGroup)
		if !isComment {
			fmt.Fprintf(hash, "%T\n", node)
			return true
		}
		for _, comment := range group.List {
			if directive.MatchString(comment.Text) {
				fmt.Fprintln(hash, comment.Text)
			}
		}
		return false
	})
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		fmt.Println(digest(paths.Text()))
	}
}
