// What gputime::measure and gputime::compare say of the benchmark's kernels, and how reliably.
#include <algorithm>
#include <gputime/compare.hpp>
#include <gputime/host_timer.hpp>
#include <gputime/stream.hpp>
#include <vector>

#include "figures.hpp"
#include "kernels.hpp"

namespace {

using namespace gputime;

constexpr int repeats = 100;

std::function<void()> work(const char* name, double size, cudaStream_t stream) {
  return [=] { peer_launch(name, size, stream); };
}

/// One call of each kind, as a user would make it: not the best of several.
void print_times(const char* name, cudaStream_t stream) {
  const Measurement hot = measure(stream, work(name, 1, stream));
  const Measurement flushed = measure(stream, work(name, 1, stream), {.cache = Cache::flushed});
  print_figure(name, "net", hot.device_net.median.count());
  print_figure(name, "raw_flushed", flushed.device_raw.median.count());
  print_figure(name, "took", hot.took.count());
  print_figure(name, "took_flushed", flushed.took.count());
}

/// The long-run median is that of all the repeats' samples together.
void print_coverage(const char* name, cudaStream_t stream) {
  std::vector<Measurement> all;
  all.reserve(repeats);
  for (int i = 0; i < repeats; ++i) all.push_back(measure(stream, work(name, 1, stream)));

  for (const auto time : {&Measurement::device_net, &Measurement::device_raw}) {
    Samples pooled;
    for (const Measurement& one : all) {
      for (const Duration sample : (one.*time).samples) pooled.add(sample);
    }
    const Duration long_run = pooled.median();
    const auto covers = [&](const Measurement& one) {
      return (one.*time).interval && (one.*time).interval->contains(long_run);
    };
    print_figure(name, time == &Measurement::device_net ? "covered_net" : "covered_raw",
                 static_cast<double>(std::count_if(all.begin(), all.end(), covers)));
  }
  Samples took;
  for (const Measurement& one : all) took.add(one.took);
  print_figure(name, "took_median", took.median().count());
  print_figure(name, "took_most", took.max().count());
}

void print_verdicts(const char* name, cudaStream_t stream) {
  int found = 0;
  int imagined = 0;
  const HostTimer timer;
  for (int i = 0; i < repeats; ++i) {
    const auto usual = work(name, 1, stream);
    const auto longer = work(name, 1.02, stream);
    const bool right = i % 2 == 0 ? compare(stream, usual, longer).faster == Faster::a
                                  : compare(stream, longer, usual).faster == Faster::b;
    if (right) ++found;
    if (compare(stream, usual, usual).faster != Faster::cannot_tell) ++imagined;
  }
  print_figure(name, "found", found);
  print_figure(name, "imagined", imagined);
  print_figure(name, "compare_took", timer.elapsed().count() / (2 * repeats));
}

}  // namespace

int main() {
  return print_figures([] {
    peer_prepare();
    const Stream stream;
    // The library's own kernels are loaded once in a process, as the other tools' are.
    measure(stream, work("empty", 1, stream), {.cache = Cache::flushed});
    peer_warm_card();
    for (const char* name : kernel_names) print_times(name, stream);
    for (const char* name : {"spin_10", "memory", "arithmetic", "tiny"}) {
      print_coverage(name, stream);
    }
    for (const char* name : {"spin_10", "arithmetic"}) print_verdicts(name, stream);
  });
}
