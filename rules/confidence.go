package rules

import (
	"fmt"

	"runplan/builtins"
)

// Confidence adds up the confidence blocks that hold, and lists each with its
// points. A block that cannot be evaluated gives none.
func (p *Policy) Confidence(f builtins.Facts) (total int, reasons []string) {
	for _, block := range p.Confidences {
		if holds, err := block.When.Holds(f); err != nil {
			reasons = append(reasons, fmt.Sprintf("%s +0 (%v)", block.Name, err))
		} else if holds {
			total, reasons = total+block.Points, append(reasons, fmt.Sprintf("%s %+d", block.Name, block.Points))
		}
	}
	return total, reasons
}
