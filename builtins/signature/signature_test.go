package signature

import (
	"strings"
	"testing"
)

func TestChanged(t *testing.T) {
	for _, c := range []struct {
		file, source, from, to string
		changes                bool
	}{
		{"a.go", "func Add(a, b int) int { return a - b }", "a - b", "a + b", false},
		{"a.go", "func Add(a, b int) int { return a }", "b int", "b, c int", true},
		{"a.go", "func Add(a, b int) int { return a }", ") int", ") (int, error)", true},
		{"a.go", "func Add(a, b int) int { return a }", "(a, b int)", "(\n\ta,\n\tb int, // why\n)", false},
		{"a.go", "func (u *User) Name() string { return u.n }", "*User", "User", true},
		{"a.go", "func Any[T any](v T) interface{} { return v }", "return v", "return nil", false},
		{"a.go", "func Any[T any](v T) interface{} { return v }", "interface{}", "T", true},
		{"a.go", "func A() { f := func(n int) {}; f(1) }", "n int", "n, m int", false},
		{"a.go", "func A() {}\n", "\n", "\nfunc helper() {}\n", false},
		{"a.go", "func A() {}\nfunc B() {}", "func B() {}", "", true},
		{"a.go", "func A(n int {\n}\nfunc B() {}", "n int", "n int)", false},
		{"a.go", "func A() {\nfunc B() {}", "{\n", "{}\n", false},
		{"a.py", "def name(user):\n    return user.name\n", "user.name", "user and user.name", false},
		{"a.py", "class A:\n    def name(self, user):\n        pass\n", "user", "user=None", true},
		{"a.py", "def name(user) -> str:\n    pass\n", "str", "str | None", true},
		{"a.py", "def name(user):\n    pass\n", "def", "async def", true},
		{"a.py", "def name(user)\n    return 1\n\ndef b():\n    pass\n", "(user)", "(user):", false},
		{"a.py", "def a():\r\n    def local(x):\r\n        pass\r\n", "(x)", "(x, y)", false},
		{"a.js", "function name(user) { if (user) { return 1 } }", "if (user)", "if (user?.id)", false},
		{"a.js", "export function name(user) { return 1 }", "user", "user = {}", true},
		{"a.js", "function name(user) { return 1 }", "function", "export function", false},
		{"a.js", "export default function (user) { return 1 }", "user", "a, b", true},
		{"a.js", "exports.name = function (user) { return 1 }", "user", "a, b", true},
		{"a.js", "const name = async (user) => user.name", "(user)", "(user, b)", true},
		{"a.js", "const name = user => user.name", "user.name", "user?.name", false},
		{"a.js", "const name = (user) => { const f = (a) => a }", "(a)", "(a, b)", false},
		{"a.js", "module.exports = { name(user) { return 1 } }", "user", "a, b", true},
		{"a.js", "if (a) { b() } else if (c) { d() }\nconst x = ok ? f(1) : {}", "(1)", "(2)", false},
		{"a.js", "const total = (a + b) * 2", "a + b", "a - b", false},
		{"a.ts", "class A { name(user: U): { id: string } { return x } }", "id: string", "id: number", true},
		{"a.ts", "const name = (user: U): string => 'a'", "string", "string | null", true},
		{"a.rs", "impl A { pub fn name(&self) -> u8 { 1 } }", "u8", "Option<u8>", true},
		{"A.java", "class A { public int size(List<X> all) throws E { return 1; } }", "int size", "long size", true},
		{"A.java", "class A { int size() { for (X x : all) { n++; } } }", "all", "some", false},
		{"a.rb", "def name(user)\n  1\nend\n", "user", "user, b", true},
	} {
		after := strings.Replace(c.source, c.from, c.to, 1)
		if lost := Changed(c.file, c.source, after); len(lost) > 0 != c.changes || after == c.source {
			t.Errorf("%s: from\n%s\nto\n%s\nlost %q", c.file, c.source, after, lost)
		}
	}
}
