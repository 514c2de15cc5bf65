package agentstream

import "testing"

func TestNarrate(t *testing.T) {
	for line, want := range map[string]string{
		`{"type":"assistant","message":{"content":[{"type":"text","text":"First the tests."},{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}`: "First the tests.\nBash(make)",

		`{"type":"system","subtype":"api_retry","attempt":2,"error":"overloaded"}`:                   "retry 2: overloaded",
		`{"type":"result","subtype":"success","result":"Done."}`:                                     "",
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"ok"}]}}`:              "",
		`{"type":"item.started","item":{"type":"command_execution","command":"ls"}}`:                 "shell(ls)",
		`{"type":"item.completed","item":{"type":"file_change","changes":[{"path":"a"}]}}`:           "edit(a)",
		`{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}`:                   "Done.",
		`{"type":"turn.failed","error":{"message":"cut"}}`:                                           "error: cut",
		`{"type":"message","role":"user","content":"the prompt"}`:                                    "",
		`{"type":"message","role":"assistant","content":"Done."}`:                                    "Done.",
		`{"type":"tool_use","tool_name":"write_file","parameters":{"file_path":"a"}}`:                "write_file(a)",
		`{"type":"tool_use","part":{"tool":"write","state":{"input":{"filePath":"a"}}}}`:             "write(a)",
		`{"type":"error","error":{"name":"APIError","data":{"message":"bad key","statusCode":401}}}`: "error: bad key",

		`a wrapper's own words`:           `a wrapper's own words`,
		`{"level":"info","message":"hi"}`: `{"level":"info","message":"hi"}`,
		`{"type":"assistant","mess`:       `{"type":"assistant","mess`,
	} {
		if got := Narrate(line); got != want {
			t.Errorf("%s\n got %q\nwant %q", line, got, want)
		}
	}
}
