package testlog

import "testing"

func TestAnErrorIsACauseOnlyWhereATestPassesItOn(t *testing.T) {
	for passedOn, openings := range map[bool][]string{
		true: {
			"db", "Dial failed", "no database at localhost", "is postgres up", "error opening store", "seed the fixtures", "apply schema migrations",
			"Open() returned an error", "test server did not start", "integration tests need a local redis", "generate stubs with protoc", "test database setup",
		},
		false: {
			"not retried", "error lacks hostname", "connect did not retry", "Save ignored the retry budget", "open breaker let a call through",
			"exit status 1 for a soft failure", "health = ok although the probe failed", "missing hint in message", "got a raw network error",
		},
	} {
		for _, opening := range openings {
			got := Read("--- FAIL: TestA (0.00s)\n    a_test.go:9: " + opening + ": dial tcp 127.0.0.1:5432: connect: connection refused\n")
			if (got.Causes != "") != passedOn {
				t.Errorf("%q: causes %q", opening, got.Causes)
			}
		}
	}
}
