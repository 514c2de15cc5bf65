package notify

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/record"
)

const secret = "/hooks/T0K3N"

// notifyOf tells a webhook of a run with that many quarantines, and returns the warnings.
func notifyOf(ctx context.Context, address string, quarantines int) string {
	var mu sync.Mutex
	var warnings []string
	block := builtins.Notify{URLEnv: "HOOK", On: []string{builtins.EventQuarantine, builtins.EventEnd}, Timeout: time.Minute}
	n := New([]builtins.Notify{block}, "", []string{"HOOK=" + address}, func(line string) {
		mu.Lock()
		defer mu.Unlock()
		warnings = append(warnings, line)
	})
	tell := func(kind, task string, detail any) { n.Tell(record.New(time.Now(), kind, task, "", detail)) }
	tell(record.RunStart, "", record.Start{Run: "p", Tasks: []record.Task{{ID: "<!here>", Title: "a \x1b[31m\"title\""}}})
	tell(record.HoldSet, "", record.Hold{On: "the queue"})
	for range quarantines {
		tell(record.TaskQuarantined, "<!here>", record.Stopped{FailClass: "red"})
	}
	tell(record.RunDone, "", record.Summary{Landed: []string{"b"}, Skipped: []string{"c"}, Tasks: make([]record.Result, 2)})
	n.Close(ctx)
	return strings.Join(warnings, "\n")
}

// serve answers each event with answer, and returns its address and what it has been sent.
func serve(t *testing.T, answer func(event, http.ResponseWriter, *http.Request)) (string, func() []event) {
	var mu sync.Mutex
	var events []event
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var e event
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &e); err != nil || r.URL.Path != secret || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%s %s with %q", r.Method, r.URL, body)
		}
		mu.Lock()
		events = append(events, e)
		mu.Unlock()
		answer(e, w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + secret, func() []event {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(events)
	}
}

func TestAWebhookGetsItsEventsInOrder(t *testing.T) {
	address, sent := serve(t, func(event, http.ResponseWriter, *http.Request) {})
	if warnings := notifyOf(t.Context(), address, 1); warnings != "" {
		t.Error(warnings)
	}
	var got []string
	for _, e := range sent() {
		got = append(got, strings.Join([]string{e.Event, e.Task, e.Title, e.Text}, "|"))
	}
	want := []string{`quarantine|<!here>|a "title"|runplan p: _!here_ is quarantined (red).`, "end|||runplan p: done; 1 of 2 tasks landed, 1 skipped."}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAFailureIsSaidOnceWithoutTheAddress(t *testing.T) {
	broken, _ := serve(t, func(_ event, w http.ResponseWriter, _ *http.Request) { http.Error(w, secret, http.StatusGone) })
	moved, _ := serve(t, func(_ event, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	rude, _ := serve(t, func(event, http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for address, want := range map[string]string{broken: "answered 410 Gone", moved: "answered 307", rude: "EOF", "ftp:/" + secret: "$HOOK holds no http"} {
		got := notifyOf(t.Context(), address, 3)
		if !strings.Contains(got, want) || strings.Contains(got, "\n") || strings.Contains(got, secret) {
			t.Errorf("got %q; want one line with %q", got, want)
		}
	}
}

func TestABacklogDoesNotKeepTheEndingBack(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	address, sent := serve(t, func(e event, _ http.ResponseWriter, r *http.Request) {
		if e.Event == builtins.EventEnd {
			interrupt() // or the rest would take a whole timeout
		} else {
			<-r.Context().Done()
		}
	})
	warnings := notifyOf(ctx, address, 2*longestQueue)
	if events := sent(); len(events) > 2 || !slices.ContainsFunc(events, func(e event) bool { return e.Event == builtins.EventEnd }) {
		t.Errorf("it was sent %v", events)
	}
	if !strings.Contains(warnings, "notices are dropped") || !strings.Contains(warnings, "does not wait") {
		t.Errorf("the warnings are %q", warnings)
	}
}
