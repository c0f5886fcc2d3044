# The one C++ file: see its opening comment.

DIGITS := $(BUILD)/objects/runtime/host/digits.o
LIBRARIES += -lstdc++
$(HAMC) $(LIBRARY): $(DIGITS)

$(DIGITS): runtime/host/digits.cpp runtime/host/digits.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CC) -x c++ -std=c++17 -fno-exceptions -Wall -Wextra $(WERROR) $(INCLUDES) $(CPPFLAGS) \
	    $(filter-out -std=%,$(CFLAGS)) -c $< -o $@
