package builtins

import (
	"net/url"
	"regexp"
	"slices"
	"time"

	"runplan/dsl"
)

// The events that a Notify can be on.
const (
	EventQuarantine = "quarantine"
	EventHold       = "hold"
	EventEnd        = "end"
)

// longestNotice bounds how long a notice can keep runplan from exiting.
const longestNotice = 5 * time.Minute

// Notify tells a person of an event.
type Notify struct {
	dsl.Block
	On      []string      `hcl:"on" enum:"quarantine,hold,end" default:"[\"quarantine\", \"hold\", \"end\"]" doc:"The events that it is sent for."`
	Run     string        `hcl:"run" doc:"A shell command, run at the top of the checkout, with the event as JSON on stdin."`
	URL     string        `hcl:"url" doc:"Instead of run: a webhook to post that JSON to."`
	URLEnv  string        `hcl:"url_env" doc:"Instead of url: the variable that holds it. Agents and gates do not get that variable."`
	Timeout time.Duration `hcl:"timeout" default:"\"10s\"" doc:"The longest that one notice may take; at most 5 minutes."`
}

// Validate implements [dsl.Validator]. A diagnostic quotes its line, so none
// points at what may be a secret.
func (n Notify) Validate() dsl.Diagnostics {
	var problems dsl.Diagnostics
	if ways := slices.DeleteFunc([]string{n.Run, n.URL, n.URLEnv}, func(way string) bool { return way == "" }); len(ways) != 1 {
		problems = append(problems, n.Diagnose("", "a notify block needs exactly one of run, url and url_env", "Write a block for each way to be told."))
	}
	if n.URL != "" && !IsWebhook(n.URL) {
		problems = append(problems, n.Diagnose("", "its url is not an http or https address", `Write it in full, or name a variable with url_env = "…".`))
	}
	if isName, _ := regexp.MatchString(`^\w*$`, n.URLEnv); !isName {
		problems = append(problems, n.Diagnose("", "its url_env is not the name of a variable", `Write the bare name, as in url_env = "SLACK_WEBHOOK".`))
	}
	if n.Timeout <= 0 || n.Timeout > longestNotice {
		problems = append(problems, n.Diagnose("timeout", "a notice's timeout must be above 0, and at most 5m", `Write, for example, timeout = "30s".`))
	}
	return problems
}

// IsWebhook reports whether address can be posted to.
func IsWebhook(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
