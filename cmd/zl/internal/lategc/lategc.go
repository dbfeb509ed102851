// Package lategc lets the heap reach 32 MiB, which most commands never do, before the collector runs as usual.
//
// The libraries' initialisers alone would start a collection. Go initialises packages in the order of their paths
// as their imports allow, so this one, which imports next to nothing, runs before the last of those.
package lategc

import (
	"runtime"
	"runtime/debug"
)

func init() { //nolint:gochecknoinits // main is too late
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
