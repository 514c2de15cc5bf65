package agentstream

import "cmp"

type geminiEvent struct {
	Type, Role, Content, Status, Severity, Message string

	Session    string `json:"session_id"`
	Tool       string `json:"tool_name"`
	ToolID     string `json:"tool_id"`
	Parameters toolInput
	Error      struct{ Type, Message string }
	Stats      struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (d *Decoder) gemini(line []byte) {
	var e geminiEvent
	if !parse(line, &e) {
		return
	}
	switch {
	case e.Type == "init":
		d.Session = e.Session
	case e.Type == "message" && e.Role == "assistant":
		if d.textOver || len(d.Text) > longestText {
			d.Text, d.textOver = "", false
		}
		d.Text += e.Content
	case e.Type == "tool_use":
		d.lastCall, d.lastCallID, d.textOver = e.Parameters.describe(e.Tool), e.ToolID, true
	case e.Type == "tool_result" && (e.Error.Type == "policy_violation" || e.Error.Type == "tool_not_registered"):
		if e.ToolID == d.lastCallID {
			d.deny(d.lastCall)
		} else {
			d.deny(e.Error.Message)
		}
	case e.Type == "error" && e.Severity == "error":
		// A result that follows a safety block or a cut stream gives no reason.
		d.Message = e.Message
	case e.Type == "result":
		d.geminiResult(e)
	}
}

func (d *Decoder) geminiResult(e geminiEvent) {
	d.InputTokens, d.OutputTokens = e.Stats.Input, e.Stats.Output
	if e.Status == "success" {
		d.succeed()
		return
	}
	d.State, d.Message = Failed, cmp.Or(e.Error.Message, d.Message)
	d.ResetIn = statedReset(d.Message, d.now)
	d.addKinds(e.Error.Type)
}
