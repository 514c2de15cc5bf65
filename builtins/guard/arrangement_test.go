package guard

import (
	"maps"
	"strings"
	"testing"
)

func TestOnlyTheArrangementMayChange(t *testing.T) {
	before := Files{
		"a_test.go": `package a
func TestFind(t *testing.T) {
	dir := filepath.Join("testdata", "old")
	count := 2
	docs, err := Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(docs) != count {
		t.Errorf("found %d", len(docs))
	}
	if got, most := Size("big.txt"), 7; got != most {
		t.Error(got)
	}
}`,
		"a.test.js": `const CORPUS = path.join(__dirname, 'old')
test('finds', async () => {
  await wait(10)
  const found = find(CORPUS)
  assert.deepEqual(found.names,
    ['a', 'b'])
  assert.ok(found.size > 1)
  assert.deepEqual(render(found), read('fixtures/page.html'))
})
test('loads', () => { const got = load('one.json'); const n = 4; assert.equal(got.n, n); assert.ok(has('two.json')) })
test('is valid', () => {
  const token = { expires: Date.parse('2020-01-01') }
  assert.ok(valid(token, Date.now()))
  const due = new Date('2021-01-01')
  assert.equal(late(due), false)
  assert.deepEqual(parse('x'), { at: Date.parse('2022-01-01') })
})`,
		"test_a.py": `def test_total():
    cart = load("fixtures/cart.json")
    price = Decimal("3.50")
    expected = label("net")
    assert total(cart) == price
    assert kind(cart) == expected

HOME = Path(__file__).parent / "before"

def test_home():
    assert HOME.exists()
    with open(HOME / "a.txt") as f:
        assert len(f.read().split()) == 2
`,
		"fixtures/page.html": "<p>", "fixtures/clock.txt": "noon",
	}
	for _, edit := range []struct {
		file, from, to string
		touches        bool
	}{
		{"a_test.go", `filepath.Join("testdata", "old")`, `"testdata/new"`, false},
		{"a.test.js", `'old'`, `'fixtures', 'new'`, false},
		{"a.test.js", `wait(10)`, `ready()`, false},
		{"test_a.py", `fixtures/cart.json`, `data/cart.json`, false},
		{"test_a.py", `"before"`, `"data" / "after"`, false},
		{"a_test.go", `count := 2`, "count := 2\nt.Setenv(\"TZ\", \"UTC\")", false},
		{"fixtures/clock.txt", "noon", "night", false},
		{"a_test.go", "big.txt", "large.txt", false},
		{"a.test.js", "one.json", "data/one.json", false},
		{"a.test.js", "2020", "2999", false},
		{"a.test.js", "2021", "2999", false},

		{"a_test.go", `count := 2`, `count := 0`, true},
		{"a_test.go", `!= count`, `> count`, true},
		{"a_test.go", `t.Errorf`, `t.Logf`, true},
		{"a_test.go", `count := 2`, "count := 2\nt.Skip()", true},
		{"a_test.go", `docs, err := Find(dir)`, `docs, err := []int{1, 2}, error(nil)`, true},
		{"a.test.js", `['a', 'b']`, `['a']`, true},
		{"a.test.js", `size > 1`, `size > 1 && found.size < 9`, true},
		{"a.test.js", `find(CORPUS)`, `{names: ['a', 'b'], size: 2}`, true},
		{"a.test.js", `await wait(10)`, `if (process.env.CI) return`, true},
		{"test_a.py", `"3.50"`, `"4.00"`, true},
		{"test_a.py", `"net"`, `"gross"`, true},
		{"fixtures/page.html", "<p>", "<div>", true},
		{"a_test.go", "7;", "8;", true},
		{"a.test.js", "n = 4", "n = 5", true},
		{"a.test.js", "two.json", "one.json", true},
		{"a.test.js", "2022", "2999", true},
	} {
		after := maps.Clone(before)
		after[edit.file] = strings.Replace(before[edit.file], edit.from, edit.to, 1)
		if found := Touched(before, after, nil); len(found) > 0 != edit.touches {
			t.Errorf("%s: %q to %q gave %+v", edit.file, edit.from, edit.to, found)
		}
	}
}
