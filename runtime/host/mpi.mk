# `make MPI=1` builds a hamc whose sweeps spread over the ranks of mpirun. The two builds differ in one object.

CLUSTERS := runtime/host/sweep/alone.c runtime/host/sweep/mpi.c
CLUSTER := $(if $(filter 1,$(MPI)),mpi,alone)
SOURCES := $(filter-out $(CLUSTERS),$(SOURCES)) runtime/host/sweep/$(CLUSTER).c
CLUSTER_OBJECTS := $(BUILD)/objects/runtime/host/sweep

MPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I ompi-c))
MPI_LIBRARIES = $(shell pkg-config --libs ompi-c 2>/dev/null)
$(CLUSTER_OBJECTS)/mpi.o: INCLUDES += $(MPI_INCLUDES)
ifeq ($(CLUSTER),mpi)
LIBRARIES += $(MPI_LIBRARIES)
endif

# Changing the choice in one build directory must link anew.
.PHONY: cluster-choice
$(CLUSTER_OBJECTS)/$(CLUSTER).o: $(BUILD)/cluster-$(CLUSTER)
$(BUILD)/cluster-$(CLUSTER): cluster-choice
	@test -e $@ || { mkdir -p $(@D) && rm -f $(BUILD)/cluster-* && touch $@; }

# Where Open MPI is installed, the tests get such a program beside the ordinary one.
test-commands: $(if $(MPI_LIBRARIES),$(BUILD)/hamc-mpi)
$(BUILD)/hamc-mpi: $(CLUSTER_OBJECTS)/mpi.o $(HAMC)
	@$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $< $(filter-out $(CLUSTER_OBJECTS)/$(CLUSTER).o,$(OBJECTS)) $(DIGITS) \
	    $(LIBRARIES) $(MPI_LIBRARIES) -o $@
