package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"runplan/dsl"
)

func (p *Program) mistyped(typed, meant string) error {
	return Usagef("there is no command or plan called %q. Did you mean `%s %s`?", typed, p.Name, meant)
}

// commandMeant returns the command that a word which is no file resembles most.
func (p *Program) commandMeant(word string) string {
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, "./$") {
		return ""
	}
	var names []string
	for _, cmd := range p.Commands() {
		names = append(names, strings.Fields(cmd.Name)[0])
	}
	return dsl.Nearest(word, append(names, "help"))
}

// flagMeant returns a sentence, and a space, if err is of a long flag that resembles a known one.
func flagMeant(flags *pflag.FlagSet, err error) string {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return ""
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if meant := dsl.Nearest(unknown.GetSpecifiedName(), names); meant != "" {
		return "Did you mean --" + meant + "? "
	}
	return ""
}
