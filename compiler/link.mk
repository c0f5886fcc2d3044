# Objects, the library of everything but main(), and the program.

MAIN := $(BUILD)/objects/compiler/cli/main.o
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o) $(GENERATED_SOURCES:.c=.o)

$(GENERATED_SOURCES) $(GENERATED_HEADERS): | $(AFTER_SETUP)

$(BUILD)/objects/%.o: %.c | $(GENERATED_HEADERS) $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(GENERATED_HEADERS)
	@echo "  CC  $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Appending keeps objects of one name from different folders apart.
$(LIBRARY): $(filter-out $(MAIN),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

# Compiled models call the runtime core in the program that loads them, so all of it is linked and exported.
$(HAMC): $(OBJECTS)
	@echo "  LD  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ $(LIBRARIES) -o $@

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/objects/tests/*/*.d)
