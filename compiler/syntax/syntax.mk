# The scanner and the parser are generated.

BISON ?= bison
FLEX ?= flex
SYNTAX := $(BUILD)/generated/syntax

GENERATED_SOURCES += $(SYNTAX)/grammar.c $(SYNTAX)/scanner.c
GENERATED_HEADERS += $(SYNTAX)/grammar.h

# A pattern rule, so that make knows that one run writes both files.
$(SYNTAX)/%.c $(SYNTAX)/%.h: compiler/syntax/%.y
	@mkdir -p $(@D)
	@echo "  GEN $<"
	@$(BISON) -Wall $(WERROR) --defines=$(SYNTAX)/$*.h -o $(SYNTAX)/$*.c $<

$(SYNTAX)/%.c: compiler/syntax/%.l
	@mkdir -p $(@D)
	@echo "  GEN $<"
	@$(FLEX) -o $@ $<
