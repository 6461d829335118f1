// Lab 04's program: a worker for each device copies in, out and both ways, timed by measure.cu.
#include <algorithm>
#include <array>
#include <bit>
#include <frame/device_sampling.hpp>
#include <gputime/device.hpp>
#include <gputime/timers.hpp>
#include <set>

#include "measure.hpp"
#include "scaling.hpp"

namespace {

using namespace gputime::literals;
using namespace std::chrono_literals;
using frame::say;
using frame::Section;
using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;
namespace clocks = frame::clock;

constexpr int most_workers = 16;

frame::Program program("Copies pinned memory to and from several GPUs at once.", 3);
std::vector<int> devices_flag;
std::optional<Bytes> size_flag;
int repeats = 10;
Duration stagger = 20ms;
int broken_worker = -1;

/// Which way the copies go. As a Job, it queues them.
struct Direction {
  const char* name;
  bool in;
  bool out;

  Bytes operator()(const Lane& lane) const {
    for (int i = 0; i < lane.repeats(); ++i) {
      if (in) {
        GPUTIME_CHECK(cudaMemcpyAsync(lane.device_in(), lane.host_in(), lane.bytes(),
                                      cudaMemcpyHostToDevice, lane.first_stream()));
      }
      if (out) {
        GPUTIME_CHECK(cudaMemcpyAsync(lane.host_out(), lane.device_out(), lane.bytes(),
                                      cudaMemcpyDeviceToHost, lane.second_stream()));
      }
    }
    return Bytes(lane.bytes()) * lane.repeats() * ways();
  }
  [[nodiscard]] int ways() const { return in && out ? 2 : 1; }
};

constexpr Direction inwards{"in", true, false};
constexpr Direction both_ways{"both ways", true, true};
constexpr std::array<Direction, 3> directions{{inwards, {"out", false, true}, both_ways}};

/// The device of each worker. Call it before any lane has changed the current device.
std::vector<int> worker_devices() {
  std::vector<int> devices = devices_flag;
  if (devices.empty()) {
    const int count = gputime::device_count();
    const int first = gputime::current_device_facts().number;
    for (int i = 0; i < std::min(count, most_workers); ++i) devices.push_back((first + i) % count);
  }
  if (devices.size() == 1) devices.push_back(devices.front());
  return devices;
}

std::vector<Orders> worker_orders() try {
  const std::vector<int> devices = worker_devices();
  Bytes fits = 16_MiB;
  for (const int device : devices)
    fits = std::min(fits, gputime::device_facts(device).memory / 256);
  if (broken_worker >= static_cast<int>(devices.size())) {
    throw frame::UsageError(say("--break-worker: the workers are 0 to ", devices.size() - 1));
  }
  if (stagger > 1s) throw frame::UsageError("--stagger: at most 1s");
  std::vector<Orders> all;
  for (const int device : devices) {
    const int worker = static_cast<int>(all.size());
    all.push_back({device, size_flag.value_or(Bytes(std::bit_floor(fits.count()))), repeats,
                   program.seed() + worker, worker * stagger, worker == broken_worker});
  }
  return all;
} catch (const std::invalid_argument& error) {
  throw frame::UsageError(say("--devices: ", error.what()));
}

std::set<int> devices_of(const std::vector<Orders>& orders) {
  std::set<int> devices;
  for (const Orders& each : orders) devices.insert(each.device);
  return devices;
}

/// Gives `report` the workers' orders. If a worker fails, says which device it had.
frame::Program::Measure with_workers(void (*report)(const std::vector<Orders>&, Section&)) {
  return [report](Section& out) {
    const std::vector<Orders> orders = worker_orders();
    if (devices_of(orders).size() == 1) {
      out.notes.push_back(say("One GPU: all ", orders.size(), " workers use device ",
                              orders[0].device, ", and share its link."));
    }
    try {
      report(orders, out);
    } catch (const gputime::WorkerError& error) {
      throw std::runtime_error(
          say("device ", orders.at(error.worker()).device, ", ", error.what()));
    }
  };
}

void verify(Section& out, const Lane& lane, const Direction& direction) {
  if (const auto fault = direction.in ? lane.fault_in() : std::nullopt)
    out.warnings.push_back(*fault);
  if (const auto fault = direction.out ? lane.fault_out() : std::nullopt)
    out.warnings.push_back(*fault);
}

/// Why `links` one-way links like that of `device` can't carry `rate`.
std::optional<std::string> too_fast(Rate rate, int device, std::size_t links) {
  const Bytes each = 1_GiB;
  return why_impossible_on_link(gputime::device_facts(device), each, each * links / rate);
}

Rate own_rate(const Window& window) { return window.bytes / (window.end - window.start); }

Rate rate_alone(const Lane& lane, const Direction& direction) {
  Bytes bytes;
  const gputime::Samples times = frame::sample(
      program.samples(), [&] { return gputime::time_on_host([&] { bytes = direction(lane); }); });
  return bytes / times.median();
}

void report_set_up(const std::vector<Orders>& orders, Section& out) {
  out.add({"copy size", orders[0].size, clocks::set,
           say("pinned, copied ", repeats, " times each way")});
  out.add({"workers", orders.size(), clocks::set,
           say("each takes ", stagger, " longer to get ready than the one before")});
  frame::Table table{
      alone_table, clocks::host, "queueing the copies and waiting for them", {"device", "name"}};
  std::array<Rate, directions.size()> sums{};
  for (const int device : devices_of(orders)) {
    const Lane lane({device, orders[0].size, repeats, program.seed()});
    table.rows.push_back({device, gputime::device_facts(device).name});
    for (std::size_t i = 0; i < directions.size(); ++i) {
      lane.spoil();
      const Rate rate = rate_alone(lane, directions[i]);
      verify(out, lane, directions[i]);
      table.rows.back().emplace_back(rate);
      sums[i] = sums[i] + rate;
    }
  }
  for (std::size_t i = 0; i < directions.size(); ++i) {
    table.columns.emplace_back(directions[i].name);
    out.add({say("ceiling ", directions[i].name), sums[i], clocks::derived,
             "each device's rate alone, added up"});
  }
  out.tables.push_back(table);
}

void report_both_ways_time(Section& out) {
  const Lane lane(worker_orders().front());
  const Duration time =
      frame::median_from_idle(program.samples(), [&] { return both_ways_time(lane); });
  verify(out, lane, both_ways);
  const Bytes each_way = Bytes(lane.bytes()) * repeats;
  out.add({"both-ways time", time, clocks::host,
           say(each_way, " each way, on device ", lane.device()),
           too_fast(each_way / time, lane.device(), 1)});
  out.add({"time in turn",
           each_way / rate_alone(lane, inwards) + each_way / rate_alone(lane, directions[1]),
           clocks::derived, "the copies in alone, plus the copies out alone"});
  if (gputime::device_facts(lane.device()).copy_engines < 2) {
    out.notes.emplace_back("This device has one copy engine, so two streams may gain it nothing.");
  }
}

void report_both_ways_rate(Section& out) {
  const Lane lane(worker_orders().front());
  const Bytes size(lane.bytes());
  const Duration time = 2 * size * repeats / rate_alone(lane, both_ways);
  const Rate rate = both_ways_rate(size, repeats, time);
  verify(out, lane, both_ways);
  out.add({"both-ways rate", rate, clocks::host,
           say(repeats, " × ", size, " each way in ", time, ", on device ", lane.device()),
           too_fast(rate, lane.device(), 2)});
}

/// Runs the crew several times, and returns the run whose slowest worker was the median one.
std::vector<Window> typical_run(const Crew& crew, const Direction& direction) {
  std::vector<std::pair<Duration, std::vector<Window>>> runs;
  frame::sample(program.samples(), [&] {
    std::vector<Window> windows = run_together(crew, direction);
    if (windows.size() != crew.size()) {
      throw std::runtime_error(
          say("you returned ", windows.size(), " windows for ", crew.size(), " workers"));
    }
    Duration slowest{};
    for (const Window& window : windows)
      slowest = std::max<Duration>(slowest, window.end - window.start);
    runs.emplace_back(slowest, std::move(windows));
    return slowest;
  });
  // The first run is the warm-up.
  std::sort(runs.begin() + 1, runs.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  return runs[1 + program.samples() / 2].second;
}

Clock::time_point first_start(const std::vector<Window>& windows) {
  return std::min_element(windows.begin(), windows.end(),
                          [](const Window& a, const Window& b) { return a.start < b.start; })
      ->start;
}

void add_windows(frame::Table& table, const Crew& crew, const std::vector<Window>& windows,
                 const Direction& direction) {
  const Clock::time_point origin = first_start(windows);
  for (std::size_t worker = 0; worker < crew.size(); ++worker) {
    const Window& window = windows[worker];
    table.rows.push_back({direction.name, worker, crew[worker].device(), window.start - origin,
                          window.end - origin, own_rate(window)});
  }
}

frame::Table window_table() {
  return {worker_table,
          clocks::host,
          "from the first worker's start",
          {"direction", "worker", "device", "start", "end", "own rate"}};
}

void report_run_together(const std::vector<Orders>& orders, Section& out) {
  const Crew crew(orders.begin(), orders.end());
  frame::Table table = window_table();
  for (const Direction& direction : directions) {
    for (const Lane& lane : crew) lane.spoil();
    const std::vector<Window> windows = typical_run(crew, direction);
    for (const Lane& lane : crew) verify(out, lane, direction);
    add_windows(table, crew, windows, direction);
    const Rate total = total_rate(windows);
    out.add({say("total ", direction.name), total, clocks::host, "your total_rate of your windows",
             too_fast(total, orders[0].device, devices_of(orders).size() * direction.ways())});
  }
  out.tables.push_back(table);
}

void report_total_rate(const std::vector<Orders>& orders, Section& out) {
  const Crew crew(orders.begin(), orders.end());
  std::vector<Window> windows(crew.size());
  // Nobody waits at the start line here: this stage is about workers that are late.
  gputime::run_workers(static_cast<int>(crew.size()), [&](int worker, gputime::StartLine&) {
    crew[worker].get_ready();
    const auto start = Clock::now();
    const Bytes bytes = inwards(crew[worker]);
    GPUTIME_CHECK(cudaStreamSynchronize(crew[worker].first_stream()));
    windows[worker] = {start, Clock::now(), bytes};
  });
  for (const Lane& lane : crew) verify(out, lane, inwards);
  const Rate total = total_rate(windows);
  out.add({"total with late workers", total, clocks::host, "copies in, begun apart on purpose",
           too_fast(total, orders[0].device, devices_of(orders).size())});
  out.tables.push_back(window_table());
  add_windows(out.tables.back(), crew, windows, inwards);
}

void report_gather_rate(const std::vector<Orders>& orders, Section& out) {
  std::vector<Share> shares;
  for (Orders each : orders) {
    each.size = each.size * (1 + shares.size() % 3);
    shares.emplace_back(each);
  }
  const Rate rate = gather_rate(shares);
  if (frame::not_written(out, rate == Rate())) return;
  out.add({"gather rate", rate, clocks::yours, "all shares to the host, without producing them",
           too_fast(rate, orders[0].device, devices_of(orders).size())});
  for (const Share& share : shares) {
    if (const auto fault = share.fault()) out.warnings.push_back(*fault);
  }
}

void add_device(const std::string& text) {
  if (devices_flag.size() == most_workers)
    throw std::invalid_argument(say("at most ", most_workers, " devices"));
  devices_flag.push_back(frame::parse_int(text, 0, 1023));
}

}  // namespace

int main(int argc, char** argv) {
  frame::Flags& flags = program.flags();
  flags.add_list("--devices", "N",
                 "A device for each worker, up to 16; a single one gets two workers (default: all, "
                 "beginning with --device)",
                 add_device);
  flags.add("--size", size_flag, "The size of a copy (default: 16 MiB, or less on a small device)");
  flags.add("--repeats", repeats, 1, 10'000, "How many copies a worker makes in each direction");
  flags.add("--stagger", stagger, "How much longer each worker takes to get ready than the last");
  flags.add("--break-worker", broken_worker, 0, most_workers - 1,
            "Make this worker fail as it gets ready");
  program.section("set_up", "each device by itself", with_workers(report_set_up));
  program.section("both_ways_time", "in and out at once", report_both_ways_time);
  program.section("both_ways_rate", "the rate of both directions", report_both_ways_rate);
  program.section("run_together", "all workers at once", with_workers(report_run_together));
  program.section("total_rate", "one figure for the machine", with_workers(report_total_rate));
  program.section("gather_rate", "on your own", with_workers(report_gather_rate));
  program.summary("scaling", "together against alone", report_scaling);
  return program.run(argc, argv);
}
