test "a package is not installed" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-package-is-not-installed", class = "dep-provision-failed" }

  case "node" { given = { output = "Error: Cannot find module 'left-pad'" } }
  case "a scoped package" { given = { output = "Error: Cannot find package '@acme/ui' imported from a.js" } }
  case "python" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   ModuleNotFoundError: No module named 'httpx'\n=== 1 failed in 0.1s ===" } }
  case "pnpm" { given = { output = " WARN  Local package.json exists, but node_modules missing" } }
  case "a package's program" { given = { output = "sh: 1: vitest: not found" } }
  case "npm ls" { given = { output = "npm error code ELSPROBLEMS" } }
  case "eslint" { given = { output = "ESLint couldn't find the plugin \"eslint-plugin-x\"." } }
  case "tsc" { given = { output = "a.ts(1,20): error TS2307: Cannot find module 'zod' or its corresponding type declarations." } }
}

test "a disk refuses writes" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-disk-refuses-writes", class = "gate-red-env" }

  case "go" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: open out.json: read-only file system\nFAIL\tm\t0.1s" } }
  case "node" { given = { output = "FAIL a.test.js\n  ● works\n    EDQUOT: unknown error, write\nTests:       1 failed, 1 total" } }
  case "cargo" { given = { output = "---- a stdout ----\nthread 'a' panicked at src/lib.rs:3:9:\ncalled `Result::unwrap()` on an `Err` value: Os { code: 28, kind: StorageFull, message: \"No space left on device\" }" } }
}

test "the network is down" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-network-is-down", class = "gate-red-env" }

  case "go" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL\tm\t0.1s" } }
  case "an assertion that passes an error on" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: Error Trace:\ta_test.go:9\n        Error: Received unexpected error:\n        dial tcp: lookup db: no such host\nFAIL\tm\t0.1s" } }
  case "a resolver, from a port of the system's" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: dial tcp: lookup db on 127.0.0.1:53: read udp 127.0.0.1:44054->127.0.0.1:53: read: connection refused\nFAIL\tm\t0.1s" } }
  case "python" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   socket.gaierror: [Errno -3] Temporary failure in name resolution\n=== 1 failed in 0.1s ===" } }
  case "node" { given = { output = "FAIL a.test.js\n  ● works\n    connect ECONNREFUSED 127.0.0.1:6379\nTests:       1 failed, 1 total" } }
  case "maven" { given = { output = "[ERROR] shop.DbTest.loads -- Time elapsed: 0.1 s <<< ERROR!\njava.net.UnknownHostException: db" } }
  case "tls" { given = { output = "curl: (60) SSL certificate problem: unable to get local issuer certificate" } }
}

test "a port is taken" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-port-is-taken", class = "gate-red-env" }

  case "node" { given = { output = "Error: listen EADDRINUSE: address already in use :::3000" } }
}

test "a test's own server is gone" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-own-server-is-gone", class = "gate-red-code" }

  case "node" { given = { output = "FAIL a.test.js\n  ● works\n    connect ECONNREFUSED 127.0.0.1:42477\nTests:       1 failed, 1 total" } }
}

test "a program is missing" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-program-is-missing", class = "gate-red-env" }

  case "sh" { given = { output = "check.sh: 2: shellcheck: not found" } }
  case "make" { given = { output = "make: cc: No such file or directory" } }
  case "a library" { given = { output = "./a: error while loading shared libraries: libpq.so.5" } }
  case "python" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   FileNotFoundError: [Errno 2] No such file or directory: 'pandoc'\n=== 1 failed in 0.1s ===" } }
  case "silently" { given = { exit = 127 } }
}

test "a toolchain is too old" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-toolchain-is-the-wrong-version", class = "gate-red-env" }

  case "go" { given = { output = "go: go.mod requires go >= 1.99 (running go 1.26)" } }
  case "cargo" { given = { output = "error: rustc 1.70.0 is not supported by the following package:" } }
}

test "a variable is not set" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-variable-is-not-set", class = "gate-red-env" }

  case "python" { given = { output = "KeyError: 'DATABASE_URL'" } }
  case "sh" { given = { output = "check.sh: 3: GITHUB_TOKEN: parameter not set" } }
}

test "words that only look like the machine's" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-blames-the-code", class = "gate-red-code" }

  case "logged before a bug" { given = { output = "cache: Connection refused, going without\nTypeError: Cannot read properties of undefined (reading 'id')" } }
  case "in a unified diff" { given = { output = "--- want\n+++ got\n@@ -1 +1 @@\n-error: connection refused\n+ok" } }
  case "in a plain diff" { given = { output = "1c1\n< No space left on device\n---\n> ok" } }
  case "a refusal with no address" { given = { output = "Error: connect ECONNREFUSED" } }
}

test "access is denied" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-access-is-denied", class = "gate-red-env" }

  case "outside the project" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   PermissionError: [Errno 13] Permission denied: '/var/cache/app'\n=== 1 failed in 0.1s ===" } }
  case "a low port" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: listen tcp :80: bind: permission denied\nFAIL\tm\t0.1s" } }
  case "to a tool" { given = { output = "mkdir: cannot create directory 'build': Permission denied" } }
}

test "resources ran out" {
  given  = { step = "gate", exit = 1 }
  expect = { rule = "log-resources-ran-out", class = "gate-red-env" }

  case "memory" { given = { output = "cc1: out of memory allocating 65536 bytes" } }
  case "processes" { given = { output = "sh: 1: Cannot fork" } }
  case "threads" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   RuntimeError: can't start new thread\n=== 1 failed in 0.1s ===" } }
  case "killed" { given = { exit = 137 } }
  case "a compiler's heap" { given = { output = "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory" } }
}

test "words that only sound like the machine are the code" {
  given  = { step = "gate", exit = 1, gate.from_log = true }
  expect = { rule = "log-blames-the-code", class = "gate-red-code" }

  case "in an assertion" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: got \"connection refused\", want \"ok\"\nFAIL\tm\t0.1s" } }
  case "in a test's name" { given = { output = "FAIL a.test.js\n  ● copes with no space left on device\n    TypeError: f is not a function" } }
  case "in a passing test's log" { given = { output = "=== RUN   TestB\n    b_test.go:3: connection refused\n--- PASS: TestB (0.00s)\n=== RUN   TestA\n    a_test.go:9: too slow\n--- FAIL: TestA (0.00s)" } }
  case "in an error that the test made up" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   raise OSError(\"No space left on device\")\nE   OSError: No space left on device\n=== 1 failed in 0.1s ===" } }
  case "in a linter's quotation" { given = { output = "a.go:3:9: error string \"Connection refused\" should not be capitalized" } }
  case "a file of the project's" { given = { output = "Error: Cannot find module './cart'" } }
  case "a folder of the project's" { given = { output = "Error: Cannot find module 'src/cart'" } }
  case "a module of the project's" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   ModuleNotFoundError: No module named 'shop.cart'\n=== 1 failed in 0.1s ===" } }
  case "a Go package of the project's" { given = { output = "a.go:4:8: no required module provides package example.com/m/internal/calc; to add it:" } }
  case "a script of the project's" { given = { output = "sh: 1: ./build.sh: Permission denied" } }
  case "a test's own file" { given = { output = "=== FAILURES ===\n___ test_a ___\n>   run()\nE   PermissionError: [Errno 13] Permission denied: '/tmp/t1/a'\n=== 1 failed in 0.1s ===" } }
  case "a test that leaks files" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: open a: too many open files\nFAIL\tm\t0.1s" } }
  case "a silent crash" { given = { exit = 139 } }
  case "silence that is not a saved log's" { given = { gate.from_log = false } }
}

test "with no output and no probe, nothing is known" {
  given  = { step = "gate", exit = 1, gate.from_log = true }
  expect = { class = "unknown", rungs = ["quarantine"] }
}
