// Turns a CUDA file into C++ for the simulator.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "translate.hpp"

namespace {

int refuse(const char* path, const char* reason) {
  std::fprintf(stderr, "%s: %s\n", path, reason);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return refuse("usage", "sim_translate IN OUT");
  constexpr std::streamsize largest = 4 << 20;
  std::string source(largest + 1, '\0');
  std::ifstream in(argv[1], std::ios::binary);
  source.resize(in.read(source.data(), largest + 1).gcount());
  if (!in.is_open() || in.bad()) return refuse(argv[1], std::strerror(errno));
  if (source.size() > largest) return refuse(argv[1], "larger than 4 MiB");
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) {
    return refuse(argv[1], "saved as UTF-16, which compilers can't read; save it as UTF-8");
  }

  std::ofstream out(argv[2], std::ios::binary);
  out << sim::translate_file(source, argv[1]);
  out.close();
  return out ? 0 : refuse(argv[2], std::strerror(errno));
}
