// Package agent runs one coding agent once: a wrapper that keeps the wrapper
// contract, or a CLI whose event stream is decoded. It observes how the agent
// ended, and leaves the meaning of that to the policy.
package agent

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"runplan/builtins"
	"runplan/builtins/agentstream"
)

// Launch is an agent block rendered for one dispatch.
type Launch struct {
	Name       string
	Argv       []string
	Env        map[string]string `json:",omitempty"`
	DefaultEnv map[string]string `json:",omitempty"`
	Files      map[string]string `json:",omitempty"`
	Stream     string            `json:",omitempty"` // "" for a wrapper
	Login      string            `json:",omitempty"`
	Health     []string          `json:",omitempty"`
	State      []string          `json:",omitempty"`
	Interrupt  bool              `json:",omitempty"`

	// Fresh is set when Argv continues a session: it starts a new one.
	Fresh []string `json:",omitempty"`
	// Earlier is what that session had consumed.
	Earlier agentstream.Usage `json:",omitzero"`
}

// Wrapper returns the launch of an executable that keeps the wrapper contract.
func Wrapper(path string) Launch {
	return Launch{Name: path, Argv: []string{path}}
}

// Prepare renders an agent block for the dispatch that f describes. If that
// resumes a session, the cost and tokens in f are what the session has used.
func Prepare(block builtins.Agent, f builtins.Facts) (Launch, error) {
	f.Agent.Access, f.Agent.Commands = access(f), allowedCommands(f)
	launch, err := render(block, f)
	if err == nil && !f.Run.ApproveFullAccess {
		err = refuseFullAccess(launch)
	}
	if err != nil {
		return Launch{}, fmt.Errorf("agent %q (%s): %w", block.Name, block.Origin(), err)
	}
	return launch, nil
}

func render(block builtins.Agent, f builtins.Facts) (Launch, error) {
	l := Launch{
		Name: block.Name, Stream: block.Stream, Login: block.Login, Health: block.Health, State: block.State, Interrupt: block.Interrupt,
	}
	var errs [5]error
	l.Argv, errs[0] = block.Command.Render(f)
	l.Env, errs[1] = block.Env.Render(f)
	l.DefaultEnv, errs[2] = block.DefaultEnv.Render(f)
	l.Files, errs[3] = block.Files.Render(f)
	f.Agent.Resume = ""
	if l.Fresh, errs[4] = block.Command.Render(f); slices.Equal(l.Fresh, l.Argv) {
		l.Fresh = nil
	} else {
		l.Earlier = agentstream.Usage{CostUSD: f.Agent.CostUSD, InputTokens: f.Agent.InputTokens, OutputTokens: f.Agent.OutputTokens}
	}
	if err := errors.Join(errs[:]...); err != nil {
		return Launch{}, err
	}
	if len(l.Argv) == 0 {
		return Launch{}, errors.New("its command is empty; name a program")
	}
	return l, nil
}

// Offered reports whether a block's program is installed, whether or not
// Prepare would allow what the block asks for.
func Offered(block builtins.Agent, f builtins.Facts) bool {
	f.Agent.Access = access(f)
	launch, err := render(block, f)
	return err == nil && installed(launch)
}

func installed(l Launch) bool {
	_, err := exec.LookPath(l.Argv[0])
	return err == nil
}
