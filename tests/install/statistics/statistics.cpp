#include <gputime/samples.hpp>
#include <iostream>

int main() {
  using namespace std::chrono_literals;
  const gputime::Samples samples{3ms, 1ms, 200ms};
  std::cout << gputime::to_string(samples.median()) << '\n';
}
