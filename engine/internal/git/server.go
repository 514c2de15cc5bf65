package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// server is a git process that answers one request after another. It starts
// when first asked, and again after a failure. It ends when its input closes,
// so it cannot outlive this process.
type server struct {
	repo *Repo
	args []string

	mu     sync.Mutex
	cmd    *exec.Cmd // nil when not running
	cancel context.CancelFunc
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

func (r *Repo) newServer(args ...string) *server { return &server{repo: r, args: args} }

// ask sends a request and has read take the whole answer.
func (s *server) ask(ctx context.Context, request string, read func(*bufio.Reader) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	wasRunning := s.cmd != nil
	err := s.exchange(ctx, request, read)
	if err != nil && wasRunning && ctx.Err() == nil {
		// It may have been killed while idle. Every request is safe to repeat.
		err = s.exchange(ctx, request, read)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (s *server) exchange(ctx context.Context, request string, read func(*bufio.Reader) error) error {
	if s.cmd == nil {
		if err := s.start(); err != nil {
			return &failure{verb: s.args[0], cause: err}
		}
	}
	defer context.AfterFunc(ctx, s.cancel)()
	_, err := io.WriteString(s.in, request+"\n")
	if err == nil {
		err = read(s.out)
	}
	if err != nil {
		s.stop()
		return &failure{s.args[0], s.stderr.String(), err}
	}
	return nil
}

func (s *server) start() error {
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel = cancel
	cmd := s.repo.command(ctx, call{args: s.args})
	s.stderr.Reset()
	cmd.Stderr = &s.stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.cmd, s.in, s.out = cmd, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (s *server) stop() {
	_ = s.in.Close()
	_, _ = io.Copy(io.Discard, s.out)
	_ = s.cmd.Wait() // what went wrong is on its stderr
	s.cancel()
	s.cmd = nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cmd != nil {
		s.stop()
	}
}

func readLine(out *bufio.Reader) (string, error) {
	line, err := out.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}
