package syntax

import "path"

var languages = map[string]Language{
	".go": Go, ".py": Python, ".rs": Rust, ".java": Java,
	".js": JavaScript, ".jsx": JavaScript, ".mjs": JavaScript, ".cjs": JavaScript,
	".ts": JavaScript, ".tsx": JavaScript, ".mts": JavaScript, ".cts": JavaScript,
}

// LanguageOf goes by a file's extension.
func LanguageOf(file string) Language { return languages[path.Ext(file)] }
