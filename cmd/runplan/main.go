// Command runplan runs an implementation plan with coding agents, unattended.
package main

func main() { program().Main() }
