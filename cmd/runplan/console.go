package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"runplan/engine/fault"
)

// console is the only way to the terminal, so that no control character from
// a plan or a log reaches it. A write that fails is dropped: losing the
// terminal must not end a run.
type console struct {
	stdout, stderr io.Writer
	json           bool   // --json
	dir            string // -C
}

func newConsole(stdout, stderr io.Writer, args []string) *console {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	// Known before parsing, so that a usage error is JSON too.
	return &console{stdout: stdout, stderr: stderr, json: slices.Contains(args, "--json")}
}

// show prints a command's result: value under --json, otherwise text.
func (c *console) show(value any, text string) error {
	if !c.json {
		c.print(text)
		return nil
	}
	var doc bytes.Buffer
	encoder := json.NewEncoder(&doc)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("write the result as JSON: %w", err)
	}
	// The encoder escapes only the C0 controls.
	_, _ = io.WriteString(c.stdout, replaceControls(doc.String(), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }))
	return nil
}

// print writes text to stdout.
func (c *console) print(text string) { writeText(c.stdout, text) }

// note writes a line of progress or warning to stderr.
func (c *console) note(line string) { writeText(c.stderr, line+"\n") }

// finish reports how a command ended, and returns its exit code.
func (c *console) finish(ctx context.Context, err error) int {
	if err == nil {
		return fault.ExitOK
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	failure := fault.From(err)
	if ctx.Err() != nil {
		failure = &fault.Error{Class: "interrupted", Exit: fault.ExitInterrupted, Err: errors.New("stopped by a signal; the same command goes on from here")}
	}
	message := strings.TrimRight(failure.Error(), "\n")
	c.note(fmt.Sprintf("runplan: %s: %s", failure.Class, message))
	if c.json {
		_ = c.show(map[string]any{"error": map[string]string{"failClass": failure.Class, "message": message}}, "")
	}
	return failure.Exit
}

func writeText(w io.Writer, text string) {
	_, _ = io.WriteString(w, replaceControls(text, func(rune) string { return "" }))
}

func replaceControls(text string, with func(rune) string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(with(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
