package rules

import (
	"fmt"

	"runplan/builtins"
)

// Route gives the label of the workers that are to do a step: the name of the
// first route that matches, or "" for any worker.
func (p *Policy) Route(f builtins.Facts) (string, error) {
	for _, route := range p.Routes {
		switch matches, err := route.When.Holds(f); {
		case err != nil:
			return "", fmt.Errorf("the route %q at %s could not be evaluated: %w", route.Name, route.Origin(), err)
		case matches:
			return route.Name, nil
		}
	}
	return "", nil
}
