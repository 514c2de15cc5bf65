package process

import "strings"

// Argv reads what a user wrote after "--". One argument with a space in it is
// a shell command.
func Argv(args []string) []string {
	if len(args) == 1 && strings.ContainsAny(args[0], " \t\n") {
		return Shell(args[0])
	}
	return args
}

// Script returns the shell command that does what [Argv] would.
func Script(args []string) string {
	if len(Argv(args)) != len(args) {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = Quote(arg)
	}
	return strings.Join(words, " ")
}

// Quote makes a text one word of a shell command.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
