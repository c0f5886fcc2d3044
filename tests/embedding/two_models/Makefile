# Any number of models share one copy of the runtime. They are compiled as C, and included from C++.
HAMC ?= hamc
MODELS := pendulum ball

race: race.cpp $(MODELS:%=generated/%.c) generated/ham.h
	cd generated && $(CC) $(CFLAGS) -c $(MODELS:%=%.c) ham*.c
	$(CXX) $(CXXFLAGS) -Igenerated $< generated/*.o -o $@

generated/%.c: ../models/%.ham
	$(HAMC) gen $< -o generated

generated/ham.h:
	$(HAMC) gen --runtime-only -o generated
