# The Temporal server that the fleet is tested and measured on.
TEMPORAL := $(RUNPLAN_TOOLS)/fleet/bin/temporal

.PHONY: tools-fleet test-fleet bench-fleet
tools: tools-fleet
tools-fleet: $(TEMPORAL)

$(TEMPORAL):
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/fleet -c conda-forge temporalio-cli=1.7.0

# What `make test` leaves out, since it compiles Temporal's SDK. test-real has the rest.
test-all: test-fleet
test-fleet:
	go test -vet=off ./cmd/runplan-fleet ./engine/fleet

bench: bench-fleet
bench-fleet: $(TEMPORAL)
	go test -tags realtools -run '^$$' -bench . -benchtime 1x -timeout 20m ./cmd/runplan-fleet
