# The database server that the fault tests stop, freeze and lock in mid-run.
REDIS := redis-server=8.8.0

.PHONY: tools-faults
tools: tools-faults
tools-faults: $(RUNPLAN_TOOLS)/redis/bin/redis-server

$(RUNPLAN_TOOLS)/redis/bin/redis-server:
	micromamba create -q -y -p $(RUNPLAN_TOOLS)/redis -c conda-forge $(REDIS)
