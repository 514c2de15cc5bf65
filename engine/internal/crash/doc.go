// Package crash marks the places where the crash test kills a run. The marks
// do nothing unless the binary is built with the crashpoints tag.
package crash
