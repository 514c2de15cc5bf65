//go:build !crashpoints

package crash

// Point does nothing in a release build.
func Point(string) {}
