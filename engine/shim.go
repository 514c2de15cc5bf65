package engine

import "runplan/engine/internal/process"

// Init must be the first call in the main function of a program that uses the
// engine, and in its TestMain. Commands are supervised by a copy of the running
// program, and in that copy Init never returns.
func Init() { process.Init() }
