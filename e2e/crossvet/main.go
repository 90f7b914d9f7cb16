// Command crossvet is `go vet` for a system that nothing will be run on. It
// checks the types of every package and test from source, where `go vet` would
// first compile them all.
//
//	GOOS=windows crossvet ./...
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
