# `make` builds build/hamc. The README names the main targets; docs/contributing.md names them all.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += -j$(JOBS) --no-print-directory --no-builtin-rules

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean

# Each part keeps its rules beside its sources.
include compiler/build.mk
include $(sort $(wildcard compiler/*/*.mk runtime/*/*.mk models/*.mk tests/*.mk tests/*/*.mk))
include compiler/link.mk .ci/ci.mk

all: $(HAMC)

clean:
	rm -rf $(BUILD)
