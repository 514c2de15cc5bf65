# The terminal that the live view is tested in.
TMUX_PACKAGE := tmux=3.6a

.PHONY: tools-watch
tools: tools-watch
tools-watch: $(RUNPLAN_TOOLS)/tmux/bin/tmux

$(RUNPLAN_TOOLS)/tmux/bin/tmux:
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/tmux -c conda-forge $(TMUX_PACKAGE)
