package logtext

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	masked = "[masked]"
	// Masking anything shorter would garble ordinary words and numbers.
	shortestSecret = 6
)

var (
	secretWords    = []string{"KEY", "AUTH", "AUTHORIZATION", "PAT", "PASS", "PWD", "COOKIE", "CREDENTIAL", "CREDENTIALS"}
	secretSuffixes = []string{"TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY"}
	// A name that ends in one of these describes a secret without holding it.
	harmlessEndings = []string{"FILE", "PATH", "DIR", "SOCK", "TYPE", "NAME", "USER", "USERNAME", "HOST", "MODE", "METHOD", "PROVIDER", "ENABLED"}
)

// shapes match well-known tokens. Each starts with a literal, which keeps the
// search fast. Where one has a group, only the group is secret.
var shapes = sync.OnceValue(func() []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, shape := range []string{
		`sk-(?:ant-|proj-|or-)[\w-]{16,}`, `sk-[A-Za-z0-9]{20,}`, `sk_(?:live|test)_\w{16,}`,
		`gh[pousr]_[A-Za-z0-9]{20,}`, `github_pat_\w{20,}`, `glpat-[\w-]{20,}`,
		`npm_[A-Za-z0-9]{30,}`, `pypi-AgE[\w-]{30,}`, `hf_[A-Za-z0-9]{30,}`,
		`xox[abeprs]-[A-Za-z0-9-]{10,}`, `AKIA[A-Z0-9]{16}`, `ASIA[A-Z0-9]{16}`,
		`AIza[\w-]{30,}`, `ya29\.[\w-]{20,}`, `eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
		`Bearer ([\w.~+/=-]{20,})`, `://[^\s/:@"]*:([^\s/@"]+)@`,
		`-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[A-Za-z0-9+/=\s]|\\[nr]){32,})`,
	} {
		compiled = append(compiled, regexp.MustCompile(shape))
	}
	return compiled
})

// Masker hides secrets in text.
type Masker struct {
	secrets []string // longest first, so that one inside another leaves no rest
}

// NewMasker returns a Masker for well-known token shapes and for the values of
// the secret-looking variables in environ, which holds NAME=value pairs.
func NewMasker(environ []string) *Masker {
	var secrets []string
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); looksSecret(name) {
			secrets = append(secrets, spellings(value)...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return &Masker{secrets: slices.Compact(secrets)}
}

// Mask returns s with every secret replaced.
func (m *Masker) Mask(s string) string {
	for _, secret := range m.secrets {
		s = strings.ReplaceAll(s, secret, masked)
	}
	for _, shape := range shapes() {
		s = maskShape(s, shape)
	}
	return s
}

func looksSecret(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || name == "PWD" || strings.HasPrefix(name, "GIT_CONFIG_KEY_") ||
		slices.Contains(harmlessEndings, words[len(words)-1]) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(secretWords, word) ||
			slices.ContainsFunc(secretSuffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
	})
}

// spellings lists the forms in which a value reaches a log: a line at a time,
// and quoted in a JSON event.
func spellings(value string) []string {
	var forms []string
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) < shortestSecret {
			continue
		}
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(line) // a string always encodes
		forms = append(forms, line, quoted.String()[1:quoted.Len()-len("\"\n")])
	}
	return forms
}

func maskShape(s string, shape *regexp.Regexp) string {
	var out strings.Builder
	done := 0
	for _, match := range shape.FindAllStringSubmatchIndex(s, -1) {
		if len(match) == 2 && insideWord(s, match[0]) {
			continue
		}
		out.WriteString(s[done:match[len(match)-2]])
		out.WriteString(masked)
		done = match[len(match)-1]
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// insideWord tells "task-…" from "sk-…". The n of a quoted \n is no letter.
func insideWord(s string, at int) bool {
	if at == 0 || at > 1 && s[at-2] == '\\' {
		return false
	}
	before := s[at-1] | ' '
	return before >= 'a' && before <= 'z'
}
