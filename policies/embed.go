// Package policies embeds the default policy pack and its tests.
package policies

import "embed"

// FS holds the pack's files at its root.
//
//go:embed *.hcl
var FS embed.FS
