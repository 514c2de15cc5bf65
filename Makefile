# Outside programs that the tests need are installed here, pinned.
export RUNPLAN_TOOLS ?= $(CURDIR)/.tools

GOLANGCI_LINT := $(RUNPLAN_TOOLS)/lint/bin/golangci-lint
# A cache shared between checkouts reports findings in ones that are gone.
export GOLANGCI_LINT_CACHE := $(RUNPLAN_TOOLS)/lint-cache
TAGS := realtools,crashpoints

.PHONY: build reference demo test test-all test-real test-crash test-race simulate fuzz tools lint

# Static, which also makes the shim under every command start faster.
build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

demo: build
	bin/runplan demo

reference:
	go run ./cmd/runplan policy facts --markdown >docs/policy-reference.md.new
	mv docs/policy-reference.md.new docs/policy-reference.md

test:
	go test ./...

test-all: test test-real test-crash

test-crash:
	go test ./cmd/runplan -run TestCrashAnywhere -timeout 20m -crash-stride 1

test-race:
	go test -race ./...

simulate:
	go test ./engine -run TestSimulation -timeout 1h -rapid.checks 100000

# Each fuzz target in turn.
FUZZTIME ?= 3m
fuzz:
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x || exit 1; \
		done; \
	done

test-real: tools
	go test -tags realtools -run '^TestReal' -timeout 20m -v ./...

include $(wildcard testdata/tools/*.mk)

lint: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l cmd engine rules policies dsl builtins); test -z "$$unformatted" || { echo "not gofmt-ed: $$unformatted"; exit 1; }
	go vet -tags $(TAGS) ./...
	$(GOLANGCI_LINT) run --build-tags $(TAGS) ./...

$(GOLANGCI_LINT):
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/lint -c conda-forge golangci-lint=2.12.2
