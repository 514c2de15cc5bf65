// Package seal tells a request that a steering command wrote from a line that
// an agent has appended in imitation. Only a sandbox can keep the key from a
// process of the same user that sets out to read it.
package seal

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runplan/engine/internal/record"
)

// Put gives a request its id and its seal, for the run whose state is in dir.
func Put(dir string, request *record.Request) error {
	key, err := os.ReadFile(keyFile(dir))
	if errors.Is(err, fs.ErrNotExist) {
		key, err = newKey(dir)
	}
	if err != nil {
		return fmt.Errorf("seal the request: %w", err)
	}
	request.ID = rand.Text()
	request.Seal = of(key, *request)
	return nil
}

// Holds reports whether a request is as [Put] left it.
func Holds(dir string, request record.Request) bool {
	key, err := os.ReadFile(keyFile(dir))
	return err == nil && hmac.Equal([]byte(request.Seal), []byte(of(key, request)))
}

func keyFile(dir string) string { return filepath.Join(dir, "steer.key") }

// newKey links a whole file into place, so that two at once agree on one key.
func newKey(dir string) ([]byte, error) {
	draft := keyFile(dir) + "." + rand.Text()
	defer func() { _ = os.Remove(draft) }()
	if err := os.WriteFile(draft, []byte("v1 "+rand.Text()), 0o600); err != nil {
		return nil, err
	}
	if err := os.Link(draft, keyFile(dir)); err != nil && !errors.Is(err, fs.ErrExist) {
		if err := os.Rename(draft, keyFile(dir)); err != nil { // a file system without links
			return nil, err
		}
	}
	return os.ReadFile(keyFile(dir))
}

func of(key []byte, request record.Request) string {
	request.Seal = ""
	mac := hmac.New(sha256.New, key)
	_ = json.NewEncoder(mac).Encode(request)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
