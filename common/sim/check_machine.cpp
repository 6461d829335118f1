// Says whether the simulator would accept a machine description.
#include <cstdio>

#include "machine.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: sim_check_machine FILE\n", stderr);
    return 2;
  }
  try {
    sim::load_machine(argv[1]);
    return 0;
  } catch (const sim::BadMachine& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
