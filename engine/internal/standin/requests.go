package standin

import (
	"encoding/json"
	"slices"
	"strings"
)

// content is a message's body, which is a string or a list of parts.
type content struct {
	text        string
	toolResults int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	var parts []struct {
		Type, Text       string
		FunctionResponse json.RawMessage
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text
		if part.Type == "tool_result" || part.FunctionResponse != nil {
			c.toolResults++
		}
	}
	return err
}

// message is an entry of the conversation in any of the wire formats.
type message struct {
	Role, Type     string
	Content, Parts content
}

// readConversation fills in r from a request's body. The formats differ in
// little more than the name of the list.
func readConversation(body []byte, r *Request) {
	request := struct {
		Model                     string
		Messages, Input, Contents []message
	}{Model: r.Model}
	_ = json.Unmarshal(body, &request) // a request that cannot be read matches no script
	r.Model = request.Model

	answered := false
	for _, m := range slices.Concat(request.Messages, request.Input, request.Contents) {
		results := m.Content.toolResults + m.Parts.toolResults
		switch {
		case m.Role == "tool" || strings.HasSuffix(m.Type, "_output"):
			r.Step++
		case results > 0:
			r.Step += results
		case m.Role == "assistant" || m.Role == "model":
			answered = true
		case m.Role == "user":
			if answered {
				r.Prompt, r.Step, r.Resumed, answered = "", 0, true, false
			}
			r.Prompt += m.Content.text + m.Parts.text
		}
	}
}
