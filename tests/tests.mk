# `make test` runs the three kinds of tests; each has a target of its own too.

.PHONY: test test-unit test-commands test-cases

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(sort $(wildcard tests/unit/*.c)))
CASES ?= $(patsubst %/,%,$(sort $(dir $(wildcard tests/cases/*/*.ham models/*/*.ham))))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/objects/%.o,$(sort $(wildcard tests/support/*.c)))
# The tests never touch the user's own cache.
TEST_ENVIRONMENT := HAMC=$(abspath $(HAMC)) XDG_CACHE_HOME=$(abspath $(BUILD))/cache

$(BUILD)/objects/tests/%.o: INCLUDES += -Itests

# The unit tests link a copy of the runtime core that asserts its invariants.
CHECKED_CORE := $(CORE_SOURCES:%.c=$(BUILD)/checked/%.o)

$(BUILD)/checked/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(CC) $(COMPILE_FLAGS) -DHAM_CHECKED $(CFLAGS) -MMD -MP -c $< -o $@

-include $(CHECKED_CORE:.o=.d)

$(BUILD)/tests/support.a: $(TEST_SUPPORT) $(CHECKED_CORE)
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

# The two archives need each other, so the first is named again.
$(BUILD)/tests/%: $(BUILD)/objects/tests/unit/%.o $(BUILD)/tests/support.a $(LIBRARY) $(BUILD)/tests/support.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) -rdynamic $+ $(LIBRARIES) $$(pkg-config --libs check) -o $@

# This suite stands in for each function that it names with WRAP.
$(BUILD)/tests/lies: private WRAPPED = $(shell sed -n 's/^WRAP.[^,]*, \([a-z_]*\),.*/\1/p' tests/unit/lies.c)

unit-%: $(BUILD)/tests/%
	@$(TEST_ENVIRONMENT) $<

test-unit: $(UNIT_TESTS:$(BUILD)/tests/%=unit-%)

test-commands: $(HAMC)
	$(TEST_ENVIRONMENT) $(PYTHON) -m pytest -q -n $(JOBS) -p no:cacheprovider tests/commands

# One job for each folder. The time allowed is only there to end a hang.
test-cases: $(CASES:%=cases-in/%)

cases-in/%: $(HAMC)
	@$(TEST_ENVIRONMENT) $(PYTHON) tests/accept --hamc $(HAMC) --seconds 300 $*

# The longest part comes first, so that the others fill the processors while its last tests end.
test: $(HAMC)
	@$(MAKE) test-commands test-cases test-unit
