# Outside programs that the tests need are installed here, pinned.
export RUNPLAN_TOOLS ?= $(CURDIR)/.tools

GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT ?= $(RUNPLAN_TOOLS)/bin/golangci-lint
TAGS := realtools,crashpoints

.PHONY: build reference demo test test-all test-real tools lint

build:
	go build -o bin/ ./cmd/...

demo: build
	bin/runplan demo

reference:
	go run ./cmd/runplan policy facts --markdown >docs/policy-reference.md.new
	mv docs/policy-reference.md.new docs/policy-reference.md

test:
	go test ./...

test-all: test test-real

test-real: tools
	go test -tags realtools -run '^TestReal' -timeout 20m -v ./...

include $(wildcard testdata/tools/*.mk)

lint: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l cmd engine rules policies dsl builtins); test -z "$$unformatted" || { echo "not gofmt-ed: $$unformatted"; exit 1; }
	go vet -tags $(TAGS) ./...
	$(GOLANGCI_LINT) run --build-tags $(TAGS) ./...

$(RUNPLAN_TOOLS)/bin/golangci-lint:
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
