# The peer that the benchmark races against. Only `make bench` installs it.
.PHONY: bench
bench: tools $(RUNPLAN_TOOLS)/peer/installed
	go test -tags realtools -run '^$$' -bench . -benchtime 1x -timeout 1h ./...

$(RUNPLAN_TOOLS)/peer/installed: testdata/tools/bench.mk
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error ralphy-cli@4.7.2
	touch $@
