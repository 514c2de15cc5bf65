package builtins

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fill gives every fact a value, and fails on one that a condition could call
// or trip over.
func fill(t *testing.T, name string, v reflect.Value) {
	if v.Type() != durationType && reflect.PointerTo(v.Type()).NumMethod() > 0 {
		t.Errorf("%s has methods", name)
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("é \"<x>\"\n")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(1<<53 + 1)
	case reflect.Float64:
		v.SetFloat(0.1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, name, v.Index(0))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Tag.Get("expr") == "" || field.Tag.Get("doc") == "" {
				t.Errorf("%s.%s lacks an expr or a doc tag", name, field.Name)
				continue
			}
			fill(t, name+"."+field.Name, value)
		}
	default:
		t.Errorf("%s is a %s", name, v.Kind())
	}
}

func TestEveryFactIsPlainAndSurvivesTheJournal(t *testing.T) {
	var want Facts
	fill(t, "facts", reflect.ValueOf(&want).Elem())
	got, err := DecodeFacts(EncodeFacts(want))
	want.Settings = Settings{}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestEncodingLeavesOutZerosAndToleratesNewFacts(t *testing.T) {
	f, err := DecodeFacts([]byte(`{"exit": 1, "moon": "full", "task": {"files": [], "agent_time": "90s", "mood": 1}}`))
	if got, want := string(EncodeFacts(f)), `{"exit":1,"task":{"agent_time":"1m30s"}}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestVersionAtLeast(t *testing.T) {
	for versions, want := range map[[2]string]bool{
		{"git version 2.39.5 (Apple Git-154)", "2.38"}: true, {"2.9", "2.38"}: false, {"v10", "10.0.0"}: true, {"", "0"}: false,
	} {
		if got, _ := versionAtLeast(versions[0], versions[1]); got != want {
			t.Errorf("%q: got %v", versions, got)
		}
	}
}
