HAMC ?= hamc

balance: balance.c generated/pole.c
	$(CC) $(CFLAGS) -Igenerated $^ generated/ham*.c -lm -o $@

generated/pole.c: ../models/pole.ham
	$(HAMC) gen $< --standalone -o generated
