package prose

import (
	"path"
	"regexp"
	"strings"
	"unicode"
)

var (
	lineNumbers = regexp.MustCompile(`(?:[:#]\s*[~L]?\d[-–\d,:~L+ ]*|::\w.*|:[A-Za-z_]\w*(?:\(\))?| \(.*\))$`)
	remark      = regexp.MustCompile(`\s(?:—|–|--?)\s|——|\s\(|（`)
	aside       = regexp.MustCompile("\\s\\((?:[^()`]|`[^`]*`)*\\)|（[^（）]*）")
	entryVerb   = regexp.MustCompile(`^[*_]*\pL[\pL /]*[*_]*(?::[*_]*\s|：)`)
	productName = regexp.MustCompile(`^(?i:node|next|nuxt|vue|react|express|three|chart|d3|nest|ember|angular|alpine)\.js$`)

	extensions = wordSet(`go mod sum rs py pyi rb php java kt kts scala swift m c h cc cpp hpp cs csproj sln fs ex exs erl hs lua dart zig
		js jsx mjs cjs ts tsx mts vue svelte astro html css scss less json jsonc yaml yml toml ini cfg conf xml plist gradle properties
		md mdx rst txt csv sql prisma proto graphql sh bash zsh ps1 bat tf hcl nix lock env svg png ipynb tmpl mk cmake`)
	bareFiles = wordSet("Makefile Dockerfile Justfile justfile Gemfile Rakefile Procfile Jenkinsfile LICENSE README CHANGELOG CODEOWNERS VERSION")
)

// Listed returns the paths in one entry of a list of files, without line
// numbers and without what the entry's remarks mention.
func Listed(entry string) []string {
	entry = aside.ReplaceAllString(entryVerb.ReplaceAllString(entry, ""), "")
	if at := remark.FindStringIndex(codeSpan.ReplaceAllStringFunc(entry, blank)); at != nil {
		entry = entry[:at[0]]
	}
	candidates := spans(entry)
	quoted := len(candidates) > 0
	if !quoted {
		candidates = words(entry)
	}
	var paths []string
	for i, candidate := range candidates {
		candidate = strings.ReplaceAll(lineNumbers.ReplaceAllString(candidate, ""), "/.../", "/**/")
		// An entry's first code span is a path unless it is plainly code.
		lenient := quoted && i == 0 && strings.HasPrefix(strings.TrimSpace(entry), "`") && !strings.ContainsAny(candidate, "(=")
		if isFile(candidate) || isPlain(candidate) && strings.ContainsAny(candidate, `/\`) && (quoted || len(candidates) == 1) || lenient {
			paths = append(paths, candidate)
		}
	}
	if len(paths) == 1 && strings.EqualFold(paths[0], "n/a") {
		return nil
	}
	return paths
}

// Mentioned returns the files that a sentence names.
func Mentioned(sentence string) []string {
	if !strings.Contains(sentence, ".") {
		return nil
	}
	var paths []string
	for _, word := range words(strings.ReplaceAll(sentence, "`", " ")) {
		if word = lineNumbers.ReplaceAllString(word, ""); isFile(word) && !productName.MatchString(word) {
			paths = append(paths, word)
		}
	}
	return paths
}

func blank(s string) string { return strings.Repeat("x", len(s)) }

// words splits text at spaces and at commas outside a glob's braces.
func words(s string) []string {
	braces := 0
	fields := strings.FieldsFunc(s, func(r rune) bool {
		switch r {
		case '{':
			braces++
		case '}':
			braces--
		}
		return unicode.IsSpace(r) || r == ',' && braces <= 0 || strings.ContainsRune("，、。；（）", r)
	})
	for i, field := range fields {
		fields[i] = strings.TrimRight(strings.TrimLeft(field, `("'`), `.:;)"'`)
	}
	return fields
}

func isPlain(s string) bool {
	return s != "" && !strings.ContainsAny(s, " \t<>|=\"'") && !strings.Contains(s, "://") && !strings.HasPrefix(s, "@")
}

func isFile(s string) bool {
	base := path.Base(s)
	extension := path.Ext(base)
	dotfile := extension == base && len(base) > 3 && !extensions[base[1:]] && base == strings.ToLower(base) || base == ".env"
	return isPlain(s) && (bareFiles[base] || dotfile || extension != base && extensions[strings.ToLower(strings.TrimPrefix(extension, "."))])
}
