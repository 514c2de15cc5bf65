// Package heal mends one failing command outside any plan: detect, diagnose,
// fix and validate, with the policy's checks after each.
package heal
