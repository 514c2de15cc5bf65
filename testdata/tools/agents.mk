# The agent CLIs, and the bubblewrap that their sandbox is tested with.
AGENT_CLIS := @anthropic-ai/claude-code@2.1.328 @openai/codex@0.169.0 @google/gemini-cli@0.61.0 opencode-ai@1.18.33
BUBBLEWRAP := bubblewrap=0.11.1

.PHONY: tools-agents
tools: tools-agents
tools-agents: $(RUNPLAN_TOOLS)/agents/installed $(RUNPLAN_TOOLS)/bubblewrap/bin/bwrap

$(RUNPLAN_TOOLS)/agents/installed: testdata/tools/agents.mk
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --loglevel error $(AGENT_CLIS)
	touch $@

$(RUNPLAN_TOOLS)/bubblewrap/bin/bwrap:
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/bubblewrap -c conda-forge $(BUBBLEWRAP)
