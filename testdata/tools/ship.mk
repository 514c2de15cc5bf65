# What checks the documented workflow, the completions, the man page and signed commits.
.PHONY: tools-ship
tools: tools-ship
tools-ship: $(RUNPLAN_TOOLS)/ship/bin/actionlint

$(RUNPLAN_TOOLS)/ship/bin/actionlint:
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/ship -c conda-forge actionlint=1.7.12 fish=4.6.0 zsh=5.9 groff=1.23.0 openssh=10.5p1
