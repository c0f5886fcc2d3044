# The pendulum, the ball and a sampled controller on a Cortex-M4 with no operating system. `make run` runs them on
# QEMU's MPS2 board, which prints through semihosting; `make size` gives the bytes of code that the first model
# takes with its runtime. `PROGRAM=peck MODELS=woodpecker` does the same for a model with friction.
# `ALONE=1` builds the runtime for the first model alone.
HAMC ?= hamc
REAL ?= float
CROSS := arm-none-eabi-
TARGET_FLAGS := -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
FLAGS := $(TARGET_FLAGS) -std=c99 -Os -ffunction-sections -fdata-sections -Wall -Wextra -Werror
PROGRAM := bounce
MODELS := pendulum ball servo
FIRST := $(firstword $(MODELS))
ifdef ALONE
FLAGS += -flto -flto-partition=one -DHAM_ONLY_MODEL=$(FIRST)_model
endif
vpath %.ham ../models ../../../models/friction

$(REAL)/$(PROGRAM).elf: $(PROGRAM).c startup.c board.ld $(REAL)/libmodels.a
	$(CROSS)gcc $(FLAGS) -I$(REAL) -T board.ld -nostartfiles --specs=rdimon.specs -Wl,--gc-sections \
	    $(filter-out %.ld,$^) -lm -o $@

$(REAL)/libmodels.a: $(MODELS:%=$(REAL)/%.c)
	cd $(REAL) && $(CROSS)gcc $(FLAGS) -c $(MODELS:%=%.c) ham*.c && $(CROSS)gcc-ar rcs libmodels.a *.o

$(REAL)/%.c: %.ham
	$(HAMC) gen $< --standalone --real $(REAL) -o $(REAL)

run: $(REAL)/$(PROGRAM).elf
	qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -semihosting -kernel $<

# Everything in the model's header, and all that it needs but libm and the compiler's own library.
size: $(REAL)/libmodels.a
	$(CROSS)gcc $(FLAGS) -nostdlib -Wl,--gc-sections,--unresolved-symbols=ignore-all -e ham_sim_event \
	    $$($(CROSS)gcc-nm -g --defined-only $(REAL)/$(FIRST).o | sed 's/.* /-u /') $< -o $(REAL)/$(FIRST).part
	$(CROSS)size $(REAL)/$(FIRST).part

.PHONY: run size
.SECONDARY:
