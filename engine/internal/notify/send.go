package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins"
	"runplan/builtins/logtext"
	"runplan/engine/internal/process"
)

// send delivers one event. No error that it returns holds a URL.
func (c *channel) send(ctx context.Context, e event) error {
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if c.Run == "" {
		return c.post(ctx, body)
	}
	result, err := process.Run(ctx, process.Command{
		Argv: process.Shell(c.Run), Dir: c.dir, Env: slices.Concat(c.env, e.environ()), Stdin: string(body) + "\n",
	})
	if err != nil || result.Exit == 0 {
		return err
	}
	output := strings.TrimSpace(result.Output)
	last := regexp.MustCompile(`\w+://\S+`).ReplaceAllString(output[strings.LastIndexByte(output, '\n')+1:], "[url]")
	return errors.New(strings.TrimSpace(fmt.Sprintf("its command exited with %d. %s", result.Exit, logtext.Clip(last, longestName))))
}

func (c *channel) address() (string, error) {
	if c.URL != "" {
		return c.URL, nil
	}
	address := strings.TrimSpace(process.Getenv(c.env, c.URLEnv))
	if !builtins.IsWebhook(address) {
		return "", fmt.Errorf("$%s holds no http or https address, so nothing will be sent", c.URLEnv)
	}
	return address, nil
}

func (c *channel) post(ctx context.Context, body []byte) error {
	address, _ := c.address() // New has seen to it
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("its address cannot be posted to")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "runplan")
	request.Close = true
	// A redirect would lose the body, or hand it and the address to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return errors.New(logtext.Line(strings.ReplaceAll(failed.Err.Error(), request.URL.Hostname(), "[host]")))
	}
	if err != nil {
		return errors.New("the request could not be made")
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
