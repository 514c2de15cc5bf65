# The package managers and hook runners that the dependency scenarios drive.
DEPS_TOOLS := $(RUNPLAN_TOOLS)/deps
DEPS_NPM := npm@11.19.1 pnpm@10.34.9 yarn@1.22.22 bun@1.4.4 husky@9.1.7 lint-staged@15.5.2 lefthook@2.3.3
DEPS_BERRY := @yarnpkg/cli-dist@4.18.1
DEPS_CONDA := uv=0.12.21 rust=1.95 python=3.12

.PHONY: tools-deps
tools: tools-deps
tools-deps: $(DEPS_TOOLS)/installed

$(DEPS_TOOLS)/installed: testdata/tools/deps.mk
	mkdir -p $(DEPS_TOOLS)/node $(DEPS_TOOLS)/berry
	npm install --prefix $(DEPS_TOOLS)/node --no-save --no-audit --no-fund --ignore-scripts $(DEPS_NPM)
	cd $(DEPS_TOOLS)/node/node_modules/bun && node install.js
	npm install --prefix $(DEPS_TOOLS)/berry --no-save --no-audit --no-fund --ignore-scripts $(DEPS_BERRY)
	micromamba create -y -q -p $(DEPS_TOOLS)/conda -c conda-forge $(DEPS_CONDA)
	touch $@
