package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"runplan/builtins"
	"runplan/builtins/agentstream"
	"runplan/engine/internal/process"
)

// cliLinger is how long a CLI may take to exit after its final event.
const cliLinger = 10 * time.Second

func runCLI(ctx context.Context, c process.Command, l Launch, resultFile string) (Ending, error) {
	decoder := agentstream.New(l.Stream, l.Earlier)
	if decoder == nil {
		return Ending{}, fmt.Errorf("agent %s: this runplan cannot decode a %q stream", l.Name, l.Stream)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var over atomic.Bool
	c.Reported, c.Linger = over.Load, cliLinger
	c.Events = func(line []byte) {
		decoder.Feed(line, time.Now())
		over.Store(decoder.State != agentstream.Working)
		if decoder.State == agentstream.Stuck {
			stop()
		}
	}
	ended, _ := process.Run(running, c)

	ending := Ending{Result: ended, Agent: observed(decoder.Report)}
	if decoder.State == agentstream.Succeeded {
		r, ok := readResult(resultFile)
		if !ok {
			r = closingResult(decoder.Text)
		}
		r.Status, r.Summary = cmp.Or(r.Status, builtins.StatusCompleted), cmp.Or(r.Summary, decoder.Text)
		r.describe(&ending.Agent)
		ending.Finished = exitedWell(ended) && good(r.Status)
	}
	return ending, ctx.Err()
}

func observed(r agentstream.Report) builtins.AgentFacts {
	return builtins.AgentFacts{
		Summary: r.Text, Session: r.Session, Denied: r.Denied,
		InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, CostUSD: r.CostUSD, CostKnown: r.CostKnown,
		Error: r.Message, ErrorKinds: r.Kinds, HTTPStatus: r.HTTPStatus, ResetIn: r.ResetIn,
	}
}

// closingResult reads the result that a model's last message ends with: a JSON
// object on lines of its own, fenced or not. A read-only reviewer has no other
// way to give one. An object that is merely quoted, with text after it or
// before it on its line, does not count.
func closingResult(message string) result {
	text := "\n" + strings.TrimSuffix(strings.TrimSpace(message), "```")
	start := strings.LastIndex(text, "\n{")
	if start < 0 {
		return result{}
	}
	r, ok := parseResult([]byte(text[start:]))
	if !ok {
		return result{}
	}
	return r
}
