# The test runners whose worker caps, and whose failures, exec and triage are tried on.
RUNNERS_NPM := jest@30.2.0 vitest@3.2.4 mocha@11.7.4 @playwright/test@1.56.1
RUNNERS_CONDA := python=3.12 pytest=8.4 pytest-xdist=3.8

.PHONY: tools-runners
tools: tools-runners
tools-runners: $(RUNPLAN_TOOLS)/runners/installed

$(RUNPLAN_TOOLS)/runners/installed: testdata/tools/runners.mk
	mkdir -p $(@D)/node
	npm install --prefix $(@D)/node --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error $(RUNNERS_NPM)
	micromamba create -y -q -p $(@D)/conda -c conda-forge $(RUNNERS_CONDA)
	touch $@
