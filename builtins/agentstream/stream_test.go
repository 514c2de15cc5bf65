package agentstream

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC) // 1803902400

func decode(format, stream string, earlier Usage) Report {
	d := New(format, earlier)
	for line := range strings.Lines(stream) {
		d.Feed([]byte(line), noon)
	}
	return d.Report
}

var streams = []struct {
	name, format, stream string
	earlier              Usage
	want                 Report
}{
	{"a resumed session's cost, and a denial", "claude", `{"type":"system","subtype":"init","session_id":"s"}
not JSON
{"type":"added_later","result":7}
{"type":"rate_limit_event","rate_limit_info":{"status":"allowed_warning","resetsAt":1803906000}}
{"is_error":false,"subtype":"success","result":"usage limit","total_cost_usd":0.75,"usage":{"input_tokens":1,"cache_read_input_tokens":2,"output_tokens":4},"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"make"}}],"type":"result"}`,
		Usage{CostUSD: 0.5},
		Report{State: Succeeded, Session: "s", Text: "usage limit", Denied: []string{"Bash(make)"}, Usage: Usage{3, 4, 0.25, true}}},
	{"a limit whose subtype is success", "claude", `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1803906000}}
{"type":"assistant","error":"rate_limit"}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Wait."}`,
		Usage{}, Report{State: Failed, Failure: Failure{[]string{"rate_limit"}, 429, "Wait.", time.Hour}}},
	{"a turn after the result", "claude", `{"type":"result","subtype":"success","is_error":false}
{"type":"assistant"}`, Usage{}, Report{}},
	{"errors on the way to success", "codex", `{"type":"thread.started","thread_id":"s"}
{"type":"error","message":"unexpected status 401"}
{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}
{"type":"turn.completed","usage":{"input_tokens":30,"output_tokens":3}}`,
		Usage{InputTokens: 20, OutputTokens: 2}, Report{State: Succeeded, Session: "s", Text: "Done.", Usage: Usage{InputTokens: 10, OutputTokens: 1}}},
	{"the last message, in pieces", "gemini", `{"type":"message","role":"assistant","content":"First."}
{"type":"tool_use","tool_name":"sh","tool_id":"1","parameters":{"command":"make"}}
{"type":"tool_result","tool_id":"1","error":{"type":"policy_violation"}}
{"type":"message","role":"assistant","content":"Do"}
{"type":"message","role":"assistant","content":"ne."}
{"type":"result","status":"success"}`, Usage{}, Report{State: Succeeded, Text: "Done.", Denied: []string{"sh(make)"}}},
	{"a reason before the result", "gemini", `{"type":"error","severity":"error","message":"Blocked."}
{"type":"result","status":"error"}`, Usage{}, Report{State: Failed, Failure: Failure{Message: "Blocked."}}},
	{"an end after a tool call", "opencode", `{"type":"step_finish","part":{"reason":"tool-calls","cost":0.5}}`,
		Usage{}, Report{Usage: Usage{CostUSD: 0.5, CostKnown: true}}},
	{"a reset in the response", "opencode", `{"type":"error","error":{"name":"APIError","data":{"statusCode":429,"responseBody":"{\"error\":{\"code\":1,\"resets_at\":1803906000}}"}}}`,
		Usage{}, Report{State: Failed, Failure: Failure{[]string{"APIError"}, 429, "APIError", time.Hour}}},
}

func TestStreams(t *testing.T) {
	for _, s := range streams {
		if diff := cmp.Diff(s.want, decode(s.format, s.stream, s.earlier)); diff != "" {
			t.Errorf("%s, %s (-want +got):\n%s", s.format, s.name, diff)
		}
	}
}

func TestEndlessEmptyRepliesAreStuck(t *testing.T) {
	const step = `{"type":"step_start"}` + "\n" + `{"type":"step_finish","part":{"reason":"unknown"}}` + "\n"
	for steps, want := range map[int]State{mostEmptySteps - 1: Working, mostEmptySteps + 1: Stuck} {
		if got := decode("opencode", strings.Repeat(step, steps), Usage{}).State; got != want {
			t.Errorf("after %d steps: state %d, want %d", steps, got, want)
		}
	}
}

func TestSilentRetryIsNoticed(t *testing.T) {
	d := New("opencode", Usage{})
	d.FeedStderr([]byte(`timestamp=1 level=ERROR run=1 message="stream error" modelID=m small=false agent=build mode=primary error.error="Wait."`))
	if d.State != Retrying || d.Message != "Wait." {
		t.Errorf("after the log line: %+v", d.Report)
	}
	if d.Feed([]byte(`{"type":"step_start"}`), noon); d.State != Working || d.Message != "" {
		t.Errorf("after the next event: %+v", d.Report)
	}
}

func TestStatedReset(t *testing.T) {
	for message, want := range map[string]time.Duration{
		"try again at 1:30 PM.":                     91 * time.Minute,
		"try again at Mar 2nd, 2027 6:00 AM.":       18*time.Hour + time.Minute,
		"try again at 9:00 AM.":                     0,
		"Suggested retry after 20s.":                20 * time.Second,
		"Try again in 2 days 3 hours and 1 minute.": 51*time.Hour + time.Minute,
		"It failed in 3 steps.":                     0,
		"Your quota will reset after 3h2m1s.":       3*time.Hour + 2*time.Minute + time.Second,
		"limit reached in 3 seats":                  0,
	} {
		if got := statedReset(message, noon); got != want {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

func FuzzFeed(f *testing.F) {
	for _, s := range streams {
		f.Add(s.stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		for format := range formats {
			got := decode(format, stream, Usage{})
			if got.ResetIn < 0 || len(got.Denied) > mostDenials {
				t.Errorf("%s: %+v", format, got)
			}
		}
	})
}
