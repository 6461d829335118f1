#include <algorithm>
#include <frame/probe_board.hpp>
#include <frame/tracing.hpp>
#include <frame/watch.hpp>
#include <gputime/buffer.hpp>

#include "recorder.hpp"
#include "timeline.hpp"

namespace frame {
namespace {

constexpr unsigned most_kernel_runs = 1U << 16U;

template <class T>
gputime::DeviceBuffer<T> upload(const std::vector<T>& values) {
  gputime::DeviceBuffer<T> buffer(values.size());
  GPUTIME_CHECK(
      cudaMemcpy(buffer.data(), values.data(), buffer.bytes().count(), cudaMemcpyHostToDevice));
  return buffer;
}

template <class T>
std::vector<T> download(const gputime::DeviceBuffer<T>& buffer, std::size_t count) {
  std::vector<T> values(count);
  GPUTIME_CHECK(
      cudaMemcpy(values.data(), buffer.data(), count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

std::vector<std::uint64_t> planted_nanoseconds(const Plant& plant) {
  std::vector<std::uint64_t> table;
  for (unsigned label = 0; label < plant.labels; ++label) {
    for (unsigned nth = 0; nth < plant.launches; ++nth) {
      const gputime::Nanoseconds time = plant.kernel ? plant.kernel(label, nth) : Duration::zero();
      table.push_back(static_cast<std::uint64_t>(time.count()));
    }
  }
  return table;
}

/// Keeps the workload's probes switched on while it lives.
class Probes {
 public:
  explicit Probes(const Plant& plant)
      : nanoseconds_(upload(planted_nanoseconds(plant))),
        launched_(upload(std::vector<unsigned>(plant.labels))),
        stamps_(most_kernel_runs),
        board_(upload<ProbeBoard>(
            {{nanoseconds_.data(), plant.labels, plant.launches, plant.count_together,
              launched_.data(), stamps_.data(), most_kernel_runs, 0}})) {
    point_at(board_.data());
  }
  Probes(const Probes&) = delete;
  Probes& operator=(const Probes&) = delete;
  ~Probes() {
    try {
      point_at(nullptr);
    } catch (const gputime::CudaError&) {
      // The student's code broke the context, and that error is already on its way up.
    }
  }

  [[nodiscard]] std::vector<KernelRun> runs(const DeviceClock& clock) const {
    const unsigned count = std::min(download(board_, 1)[0].runs, most_kernel_runs);
    std::vector<KernelRun> runs;
    if (count == 0) return runs;
    for (const ProbeStamp& stamp : download(stamps_, count)) {
      runs.push_back({stamp.label, stamp.blocks, stamp.threads_per_block,
                      Span{clock.to_host(stamp.started), clock.to_host(stamp.finished)}});
    }
    return runs;
  }

 private:
  static void point_at(ProbeBoard* board) {
    GPUTIME_CHECK(cudaDeviceSynchronize());
    for (const auto& set_board : probe_switches()) set_board(board);
    GPUTIME_CHECK(cudaDeviceSynchronize());
  }

  gputime::DeviceBuffer<std::uint64_t> nanoseconds_;
  gputime::DeviceBuffer<unsigned> launched_;
  gputime::DeviceBuffer<ProbeStamp> stamps_;
  gputime::DeviceBuffer<ProbeBoard> board_;
};

}  // namespace

Journal watch(const Plant& plant, const std::function<void()>& function) {
  const Probes probes(plant);
  Recorder recorder(plant);
  Journal journal;
  journal.function.start = host_now();
  recorder.start();
  function();
  Recorder::stop();
  journal.function.end = host_now();
  journal.calls = recorder.finish();
  journal.kernels = probes.runs(recorder.clock());
  const auto collect = trace_source().collect;
  set_timeline(tracing()
                   ? timeline_of(journal, collect != nullptr ? collect() : std::vector<TraceSpan>())
                   : std::vector<TraceSpan>());
  return journal;
}

}  // namespace frame
