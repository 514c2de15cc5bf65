package agentstream

type codexEvent struct {
	Type   string
	Thread string `json:"thread_id"`
	Item   struct{ Type, Text, Command, Status string }
	Error  struct{ Message string }
	Usage  struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

// codex passes over "error" events, which successful runs print too.
func (d *Decoder) codex(line []byte) {
	var e codexEvent
	if !parse(line, &e) {
		return
	}
	switch e.Type {
	case "thread.started":
		d.Session = e.Thread
	case "turn.started":
		d.State = Working
	case "item.completed":
		if e.Item.Type == "agent_message" {
			d.Text = e.Item.Text
		} else if e.Item.Status == "declined" {
			d.deny(toolInput{Command: e.Item.Command}.describe(e.Item.Type))
		}
	case "turn.completed":
		d.InputTokens = since(e.Usage.Input, d.earlier.InputTokens)
		d.OutputTokens = since(e.Usage.Output, d.earlier.OutputTokens)
		d.succeed()
	case "turn.failed":
		d.State, d.Message, d.ResetIn = Failed, e.Error.Message, statedReset(e.Error.Message, d.now)
	}
}
