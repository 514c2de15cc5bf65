package dsl_test

import (
	"fmt"
	"log"

	"runplan/dsl"
)

type weather struct {
	Wind int `expr:"wind"`
}

type alarm struct {
	dsl.Block
	When dsl.Condition `hcl:"when,required"`
	Say  dsl.Template  `hcl:"say"`
}

func Example() {
	const text = `
		alarm "gale" {
		  when = "wind > 60"
		  say  = "Wind at ${wind} km/h."
		}`
	var policy struct {
		Alarms []alarm `hcl:"alarm,block"`
	}
	vocabulary := dsl.Vocabulary{Facts: weather{}}
	if _, err := vocabulary.Load(&policy, dsl.Layer{Files: []dsl.File{{Name: "alarms.hcl", Source: []byte(text)}}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(policy.Alarms[0].When.Holds(weather{Wind: 75}))
	fmt.Println(policy.Alarms[0].Say.Render(weather{Wind: 75}))
	// Output:
	// true <nil>
	// Wind at 75 km/h. <nil>
}
