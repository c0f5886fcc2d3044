# The C is generated again whenever the model changes. If a claim is false, hamc writes nothing and make stops.
HAMC ?= hamc
MODEL ?= ../models/pendulum.ham

swing: swing.c generated/pendulum.c
	$(CC) $(CFLAGS) -Igenerated $^ generated/ham*.c -lm -o $@

generated/pendulum.c: $(MODEL)
	$(HAMC) gen $< --standalone -o generated

# Repeats the proved claims in numbers, with this compiler and these flags.
check: generated/pendulum.c
	$(CC) $(CFLAGS) generated/*.c -lm -o generated/check
	generated/check

.PHONY: check
