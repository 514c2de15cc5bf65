package builtins

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"time"

	"runplan/dsl"
)

// EncodeFacts writes facts as JSON under the names that policies use. Zero
// values are left out, and so are the settings, which belong to the policy.
func EncodeFacts(f Facts) json.RawMessage {
	f.Settings = Settings{}
	// Only strings, bools, finite numbers, lists and maps reach Marshal.
	data, _ := json.Marshal(plain(reflect.ValueOf(f)))
	return data
}

var durationType = reflect.TypeFor[time.Duration]()

func plain(v reflect.Value) any {
	switch {
	case v.Type() == durationType:
		return dsl.FormatDuration(time.Duration(v.Int()))
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return 0
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = plain(v.Index(i))
		}
		return items
	case v.Kind() == reflect.Struct:
		group := map[string]any{}
		for field, value := range v.Fields() {
			if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
				group[field.Tag.Get("expr")] = plain(value)
			}
		}
		return group
	}
	return v.Interface()
}

// DecodeFacts reads what [EncodeFacts] wrote, and ignores names that it does not know.
func DecodeFacts(data json.RawMessage) (Facts, error) {
	var f Facts
	if len(data) == 0 {
		return f, nil
	}
	if err := decodeFact(data, reflect.ValueOf(&f).Elem()); err != nil {
		return Facts{}, fmt.Errorf("recorded facts: %w", err)
	}
	return f, nil
}

func decodeFact(data json.RawMessage, into reflect.Value) error {
	switch {
	case into.Type() == durationType:
		var text string
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
		duration, err := time.ParseDuration(text)
		into.SetInt(int64(duration))
		return err
	case into.Kind() == reflect.Slice:
		return decodeList(data, into)
	case into.Kind() == reflect.Struct:
		return decodeGroup(data, into)
	}
	return json.Unmarshal(data, into.Addr().Interface())
}

func decodeList(data json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeFact(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeGroup(data json.RawMessage, into reflect.Value) error {
	var group map[string]json.RawMessage
	if err := json.Unmarshal(data, &group); err != nil {
		return err
	}
	for field, value := range into.Fields() {
		name := field.Tag.Get("expr")
		if data, ok := group[name]; ok {
			if err := decodeFact(data, value); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
