cmake_minimum_required(VERSION 3.16)
project(swing C)

find_package(hamc REQUIRED)

# A new target becomes a library...
hamc_add_model(pendulum ../models/pendulum.ham)
add_executable(swing ../make/swing.c)
target_link_libraries(swing PRIVATE pendulum)

# ...and one that exists is linked with the model.
add_executable(swing_elastic ../make/swing.c)
hamc_add_model(swing_elastic ../models/pendulum.ham OPTIONS -D e=1)
