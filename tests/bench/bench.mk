# `make bench` runs every script of this folder that has a main part; ONLY='single scale' picks some.
# PEERS names a conda environment with heyoka, and MODELS the models to time; see docs/performance.md.

.PHONY: bench

BENCH_SECTIONS = $(if $(ONLY),$(ONLY:%=tests/bench/%.py),$(shell grep -l '^if __name__' tests/bench/*.py))
BENCH_DIR := $(abspath $(BUILD))/bench

bench: $(HAMC)
	@mkdir -p $(BENCH_DIR)
	@for section in $(BENCH_SECTIONS); do \
	    HAMC=$(abspath $(HAMC)) BENCH_DIR=$(BENCH_DIR) XDG_CACHE_HOME=$(BENCH_DIR)/cache PEERS='$(PEERS)' \
	    BENCH_MODELS='$(MODELS)' $(PYTHON) -B $$section || exit; \
	done
