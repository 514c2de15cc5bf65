package builtins

import "reflect"

// Probes lists what a rule can ask for. Each fills in the group of facts that has its name.
var Probes = []string{ProbeRerun, ProbeTip}

// ProbeOf points to the facts that a probe fills in.
func ProbeOf(f *Facts, probe string) *ProbeFacts {
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		if found, ok := value.Addr().Interface().(*ProbeFacts); ok && field.Tag.Get("expr") == probe {
			return found
		}
	}
	return &ProbeFacts{}
}
