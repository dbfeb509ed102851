//go:build !cgo

package outline

const treeSitter = false

func readTree(string, []byte) Outline { return Outline{} }
