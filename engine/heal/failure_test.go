package heal

import (
	"strings"
	"testing"

	"runplan/builtins/testlog"
)

var project = []string{"app/main.py", "app/users.py", "src/users.ts", "users/users.go", "users/users_test.go"}

func read(trace string) failure { return readFailure(trace, testlog.Read(trace), project) }

func TestTheOriginIsTheProjectsInnermostFrame(t *testing.T) {
	for trace, want := range map[string]string{
		"Traceback (most recent call last):\n  File \"/srv/app/main.py\", line 9, in run\n  File \"/srv/app/users.py\", line 2, in name\n" +
			"  File \"/usr/lib/python3.12/app/main.py\", line 7, in get\nKeyError: 'n'\nINFO retrying from app/main.py:30\n": "app/users.py:2",
		"INFO src/users.ts:3 started\nERROR TypeError: x is null\n    at a (/srv/node_modules/orm/src/users.ts:9:1)\n    at b (/srv/src/users.ts:87:3)\n": "src/users.ts:87",
		"panic: boom\n\ngoroutine 1 [running]:\nx.Name(...)\n\t/build/users/users.go:8\nx.TestName(0x1)\n\t/build/users/users_test.go:5 +0x1d\n":          "users/users.go:8",
		"src/users.ts(3,10): error TS2305: Module has no exported member 'URL'.\n":                                                                        "src/users.ts:3",
		"it went wrong at 10:15:02\n": "",
	} {
		if got := read(trace).origin.String(); got != want {
			t.Errorf("the origin is %q, want %q, in\n%s", got, want, trace)
		}
	}
}

func TestASignatureOutlastsWhatVaries(t *testing.T) {
	const crash = "2026-04-07T10:15:02Z req=9f3a TypeError: no user 17 in /tmp/abc\n    at b (/srv/src/users.ts:87:3)\n"
	const tests = "--- FAIL: TestName (0.01s)\n    users_test.go:5: got 3, want 5\nFAIL\nFAIL\tx/users\t0.002s\n"
	for _, c := range []struct {
		trace, from, to string
		same            bool
	}{
		{crash, "10:15:02Z req=9f3a", "11:00:00Z req=abcd", true},
		{crash, "17 in /tmp/abc", "4 in /tmp/xyz", true},
		{crash, ":87:3", ":90:1", true},
		{crash, "no user", "no order", false},
		{crash, "src/users.ts", "app/main.py", false},
		{tests, "(0.01s)\n    users_test.go:5: got 3", "(1.20s)\n    users_test.go:9: got 4", true},
		{tests, "TestName", "TestName2", false},
	} {
		other := strings.Replace(c.trace, c.from, c.to, 1)
		if same := read(c.trace).id("one command", strings.Clone) == read(other).id("another", strings.Clone); same != c.same {
			t.Errorf("same is %v for\n%s\n%s", same, c.trace, other)
		}
	}
}

func TestAMisspeltImportHasALookalike(t *testing.T) {
	for module, want := range map[string]string{"user": "app/users.py", "users": "app/users.py", "requests": "", "yaml": ""} {
		if got := lookalike("ModuleNotFoundError: No module named '"+module+"'", project); got != want {
			t.Errorf("%s looks like %q, want %q", module, got, want)
		}
	}
}
