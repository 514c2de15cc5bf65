package agentstream

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// mostEmptySteps is how many replies in a row may end without a reason before
// opencode counts as stuck. Left alone, it asks again for ever.
const mostEmptySteps = 5

// opencodeDenial starts the error of a tool call that was not permitted, which
// no field tells from one that failed.
const opencodeDenial = "The user "

type opencodeEvent struct {
	Type    string
	Session string `json:"sessionID"`
	Part    struct {
		Text, Reason, Tool string
		Cost               float64
		Tokens             struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
		State struct {
			Status, Error string
			Input         toolInput
		}
	}
	Error opencodeError
}

type opencodeError struct {
	Name string
	Data struct {
		Message, ResponseBody string
		StatusCode            int
		ResponseHeaders       map[string]string
	}
}

func (d *Decoder) opencode(line []byte) {
	var e opencodeEvent
	if !parse(line, &e) || d.State == Stuck {
		return
	}
	if d.State == Retrying {
		// Any event shows life: the two pipes are not read in order.
		d.State, d.Failure = Working, Failure{}
	}
	switch e.Type {
	case "step_start":
		d.State, d.Session = Working, e.Session
	case "text":
		d.Text = e.Part.Text
	case "tool_use":
		if e.Part.State.Status == "error" && strings.HasPrefix(e.Part.State.Error, opencodeDenial) {
			d.deny(e.Part.State.Input.describe(e.Part.Tool))
		}
	case "step_finish":
		d.opencodeStep(e)
	case "error":
		d.Session = cmp.Or(d.Session, e.Session)
		d.opencodeFailure(e.Error)
	}
}

var opencodeStreamError = regexp.MustCompile(`^timestamp=\S+ level=ERROR .*?message="stream error" .*?small=false .*?mode=primary error\S*="(.*)"`)

// opencodeLog notices a failed request. On stdout, opencode says nothing while
// it waits to retry one, even if the provider has told it to wait for hours.
func (d *Decoder) opencodeLog(line []byte) {
	if m := opencodeStreamError.FindSubmatch(line); m != nil && d.State == Working {
		d.State, d.Failure = Retrying, Failure{Kinds: []string{"retrying"}, Message: string(m[1])}
	}
}

// opencodeStep stands in for the final event that opencode does not have.
func (d *Decoder) opencodeStep(e opencodeEvent) {
	tokens := e.Part.Tokens
	d.InputTokens += tokens.Input + tokens.Cache.Read + tokens.Cache.Write
	d.OutputTokens += tokens.Output + tokens.Reasoning
	d.CostUSD += e.Part.Cost
	d.CostKnown = d.CostUSD > 0 // a model with no configured price costs 0
	if e.Part.Reason != "unknown" {
		d.emptySteps = 0
	} else if d.emptySteps++; d.emptySteps == mostEmptySteps {
		d.State = Stuck
		d.Failure = Failure{Kinds: []string{"no_finish_reason"}, Message: "The model's replies keep ending without a finish reason."}
	}
	if e.Part.Reason == "stop" && d.State != Failed {
		d.succeed()
	}
}

func (d *Decoder) opencodeFailure(e opencodeError) {
	var body struct {
		Error struct {
			Type, Code string
			ResetsAt   int64 `json:"resets_at"`
		}
	}
	parse([]byte(e.Data.ResponseBody), &body)
	retryAfter, _ := time.ParseDuration(e.Data.ResponseHeaders["retry-after"] + "s")
	d.State = Failed
	d.Failure = Failure{
		HTTPStatus: e.Data.StatusCode,
		Message:    cmp.Or(e.Data.Message, e.Name),
		ResetIn:    cmp.Or(untilEpoch(body.Error.ResetsAt, d.now), max(retryAfter, 0)),
	}
	d.addKinds(e.Name, body.Error.Type, body.Error.Code)
}
