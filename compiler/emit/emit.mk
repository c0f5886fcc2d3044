# The program carries the runtime core and its templates inside it, and so needs no files where it is installed.
# The folder is a prerequisite too, since it changes when a file is removed.

GENERATED_SOURCES += $(BUILD)/generated/embedded_runtime.c $(BUILD)/generated/embedded_templates.c

$(BUILD)/generated/embedded_runtime.c: $(sort $(wildcard runtime/core/*.[ch])) runtime/core/.
$(BUILD)/generated/embedded_templates.c: $(sort $(wildcard compiler/emit/templates/*.in))

$(BUILD)/generated/embedded_%.c: compiler/emit/embed.sh
	@mkdir -p $(@D)
	@sh $< embedded_$* $(sort $(filter %.c %.h %.in,$^)) > $@
