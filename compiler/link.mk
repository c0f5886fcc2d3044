# Objects, the library of everything but main(), and the program.

MAIN := $(BUILD)/objects/compiler/cli/main.o
# The core goes in as the one file that users get, which lets the C compiler inline across its parts.
JOINED_CORE := $(JOINED)/ham_runtime.o
OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out $(CORE_SOURCES),$(SOURCES))) $(JOINED_CORE) \
    $(GENERATED_SOURCES:.c=.o)

$(GENERATED_SOURCES) $(GENERATED_HEADERS): | $(AFTER_SETUP)

$(BUILD)/objects/%.o: %.c | $(GENERATED_HEADERS) $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(GENERATED_HEADERS)
	@echo "  CC  $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(JOINED_CORE): $(JOINED_RUNTIME) | $(AFTER_SETUP)
	@echo "  CC  $(@:.o=.c)"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

# The unit tests bring a core of their own. Appending keeps objects of one name from different folders apart.
$(LIBRARY): $(filter-out $(MAIN) $(JOINED_CORE),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

# Compiled models call the runtime core in the program that loads them, so all of it is linked and exported.
$(HAMC): $(OBJECTS)
	@echo "  LD  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ $(LIBRARIES) -o $@

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/objects/tests/*/*.d)
