package step

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Every field is given a value, so one that is added later is covered too.
func TestSpecsAndOutcomesSurviveJSON(t *testing.T) {
	for _, kind := range []reflect.Type{reflect.TypeFor[Spec](), reflect.TypeFor[Outcome]()} {
		sent, received := reflect.New(kind), reflect.New(kind)
		fill(t, kind.Name(), sent.Elem())
		data, err := json.Marshal(sent.Interface())
		if err == nil {
			err = json.Unmarshal(data, received.Interface())
		}
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(sent.Interface(), received.Interface()); diff != "" {
			t.Errorf("a worker would get another %s (-sent +received):\n%s", kind.Name(), diff)
		}
	}
}

func fill(t *testing.T, path string, v reflect.Value) {
	switch {
	case !v.CanSet():
		t.Fatalf("%s is not exported, so it would not reach a worker", path)
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(7, 0)))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			fill(t, path+"."+field.Name, value)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, path, v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, path, v.Index(0))
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(t, path, key)
		fill(t, path, value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.Kind() == reflect.String:
		v.SetString(path)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt() || v.CanUint() || v.CanFloat():
		v.Set(reflect.ValueOf(7).Convert(v.Type()))
	default:
		t.Fatalf("%s is a %s, which is not plain data", path, v.Kind())
	}
}
