// Lab 07's program: computes x × π for many x on the GPU and on the CPU, and compares their times.
#include <frame/sampling.hpp>
#include <gputime/timers.hpp>
#include <limits>
#include <vector>

#include "measure.hpp"

namespace {

using frame::say;
using frame::Section;
using gputime::Duration;
namespace clocks = frame::clock;

constexpr int usual_terms = 200;
constexpr int most_terms = 10'000'000;
constexpr int most_elements = 1 << 24;
constexpr unsigned newton_steps = 400;
constexpr double rounding = 1e-9;

frame::Program program("Computes π by three series for every element, on the GPU and the CPU.", 5);
std::vector<std::size_t> sweep_sizes;
int sweep_terms = usual_terms;

std::size_t full_size() { return std::size_t{plenty_of_blocks()} * threads_per_block; }

/// A job whose inputs are on the device and whose kernel has run, with none of its results left.
Job warm_job(std::size_t count = full_size(), unsigned terms = usual_terms) {
  Job job(Formula::times_pi, count, terms, program.seed());
  job.upload();
  job.launch(1);
  job.spoil_outputs();
  return job;
}

template <class TimeOnce>
Duration median(TimeOnce time_once) {
  return frame::sample(program.samples(), time_once).median();
}

Duration time_by_events(const Job& job, unsigned blocks) {
  return median([&] { return gputime::time_on_device(nullptr, [&] { job.launch(blocks); }); });
}

/// One pass, in pieces, so that one that takes minutes can show its progress.
Duration time_on_one_core(const Job& job) {
  constexpr std::size_t piece = 16;
  Duration total{};
  for (std::size_t first = 0; first < job.size(); first += piece) {
    const gputime::HostTimer timer;
    job.run_on_cpu(first, std::min(first + piece, job.size()));
    total += timer.elapsed();
    frame::progress(first, job.size());
  }
  return total;
}

Duration one_core_per_element() {
  const Job job(Formula::times_pi, 10 * threads_per_block, usual_terms, program.seed());
  return median([&] { return time_on_one_core(job); }) / job.size();
}

void verify(Section& out, const Job& job, const double* output, const std::string& side) {
  if (const auto fault = job.fault_in(output)) {
    out.warnings.push_back("the " + side + "'s result is wrong: " + *fault);
  }
}

void verify_both(Section& out, const Job& job) {
  verify(out, job, job.host_output(), "GPU");
  verify(out, job, job.cpu_output().data(), "CPU");
}

void add_speedup(Section& out, const std::string& name, double ratio, const std::string& includes) {
  out.add({name, frame::times(ratio), clocks::host, includes});
  if (ratio <= 0) out.figures.back().impossible = "a ratio of two times is above zero";
}

void report_sweep(Section& out) {
  if (sweep_sizes.empty()) {
    for (std::size_t blocks = 1; blocks <= 10; ++blocks) {
      sweep_sizes.push_back(blocks * threads_per_block);
    }
  }
  frame::Table table{.title = say("Growing sizes, with ", sweep_terms, " terms of each series"),
                     .clock = clocks::host,
                     .includes = "the kernel and a wait, against one CPU core; no copies",
                     .columns = {"elements", "blocks", "GPU", "CPU", "speedup"}};
  for (const std::size_t size : sweep_sizes) {
    const Job job = warm_job(size, sweep_terms);
    const Duration gpu =
        median([&] { return gputime::time_on_host([&] { job.launch(job.blocks()); }); });
    const Duration cpu = time_on_one_core(job);
    table.rows.push_back({size, job.blocks(), gpu, cpu, frame::times(cpu / gpu)});
    job.download();
    verify_both(out, job);
  }
  out.tables.push_back(table);
}

void report_same_results(Section& out) {
  const Job job = warm_job(10 * threads_per_block);
  job.launch(job.blocks());
  job.download();
  const auto compare = [&](const std::string& name, const std::string& includes) {
    const bool same = same_results({job.host_output(), job.size()}, job.cpu_output(), rounding);
    out.add({name, same ? "same" : "different", "your comparison", includes});
    const bool differ = job.fault_in(job.host_output()) || job.fault_in(job.cpu_output().data());
    if (same != differ) return;
    out.figures.back().impossible =
        say("element 0 is ", job.host_output()[0], " and ", job.cpu_output()[0]);
  };
  job.run_first_draft_on_cpu();
  compare("first draft", "the GPU against the CPU code as it was first written");
  job.run_on_cpu(0, job.size());
  compare("mended code", "the GPU against the CPU code that this lab times");
  job.host_output()[0] = std::numeric_limits<double>::quiet_NaN();
  compare("spoilt result", "the same, with one of the GPU's results spoilt");
}

void report_knee(Section& out) {
  const Job job = warm_job();
  const unsigned knee = find_knee(job);
  const unsigned sms = gputime::current_device_facts().multiprocessors;
  out.add({"knee", knee, clocks::host, say("blocks of ", threads_per_block, " threads")});
  if (knee == 0 || knee > job.blocks()) {
    out.figures.back().impossible = say("the job has from 1 to ", job.blocks(), " blocks");
  }
  out.add({"SMs", sms, clocks::set, "the device's multiprocessors"});
  out.add({"knee for each SM", static_cast<double>(knee) / sms, clocks::derived, "knee ÷ SMs"});

  std::vector<unsigned> sizes{1, sms / 8, sms / 4, sms / 2, sms, sms + 1};
  for (unsigned waves = 2; waves * sms <= job.blocks(); ++waves) sizes.push_back(waves * sms);
  sizes.push_back(job.blocks());
  std::erase(sizes, 0);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  frame::Plot plot{.title = "Kernel time against blocks",
                   .x_label = "blocks",
                   .y_label = "time by events",
                   .log_x = true,
                   .log_y = true,
                   .series = {{"kernel"}},
                   .limits = {{"one block for each SM", sms, true}}};
  frame::Table table{.title = plot.title,
                     .clock = clocks::events,
                     .includes = "one kernel, no copies",
                     .columns = {"blocks", "time", "for each block"},
                     .for_export = true};
  for (const unsigned blocks : sizes) {
    const Duration time = time_by_events(job, blocks);
    plot.series[0].points.push_back({blocks, time});
    table.rows.push_back({blocks, time, time / blocks});
  }
  out.plots.push_back(plot);
  out.tables.push_back(table);
  job.download();
  verify(out, job, job.host_output(), "GPU");
}

void report_kernel_speedup(Section& out) {
  const Duration per_element = one_core_per_element();
  out.add({"one core", per_element, clocks::host, say("one element, ", usual_terms, " terms")});
  add_speedup(out, "kernel speedup", kernel_speedup(warm_job(), per_element),
              "the kernel against one core; no copies");
}

void report_cpu_time(Section& out) {
  const Job job = warm_job();
  out.add({"cores", gputime::host_cores(), clocks::set, "that this process may use"});
  out.add({"CPU time", cpu_time(job), clocks::host, say("all ", job.size(), " elements")});
  verify(out, job, job.cpu_output().data(), "CPU");
}

void report_job_speedup(Section& out) {
  const Job job = warm_job();
  const Duration on_cpu = cpu_time(job);

  // The first copies set up the driver's staging memory.
  job_speedup(job, on_cpu);
  const double speedup = job_speedup(job, on_cpu);
  add_speedup(out, "job speedup", speedup, "host data to host result, against your cpu_time");
  out.add({"GPU job time", on_cpu / speedup, clocks::derived, "the GPU's time in that speedup",
           why_impossible_on_link(gputime::current_device_facts(), gputime::Bytes(2 * job.bytes()),
                                  on_cpu / speedup)});
  verify_both(out, job);

  const Duration shortcut = median([&] {
    const gputime::HostTimer once;
    job.run_shortcut_on_cpu();
    return once.elapsed();
  });
  out.add({"CPU shortcut", shortcut, clocks::host, "the same results on one core, summing π once"});
  verify(out, job, job.cpu_output().data(), "shortcut");
}

void report_roots_speedup(Section& out) {
  const Job roots(Formula::square_root, full_size(), newton_steps, program.seed());
  const double speedup = roots_speedup(roots);
  if (frame::not_written(out, speedup == 0)) return;
  add_speedup(out, "roots speedup", speedup, "host data to host result, against the whole CPU");
  verify_both(out, roots);
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add_list(
      "--sizes", "N", "The sweep's numbers of elements (default: 256 to 2560, in steps of 256)",
      [](const std::string& item) {
        sweep_sizes.push_back(frame::parse_int(item, 1, most_elements));
      });
  program.flags().add("--terms", sweep_terms, 1, most_terms, "Terms of each series in the sweep");
  program.section("sweep", "the symptom", report_sweep);
  program.section("same_results", "do both sides compute the same?", report_same_results);
  program.section("find_knee", "where the time stops being flat", report_knee);
  program.section("kernel_speedup", "the kernel against one core", report_kernel_speedup);
  program.section("cpu_time", "the CPU at its best", report_cpu_time);
  program.section("job_speedup", "from host data to host result", report_job_speedup);
  program.section("roots_speedup", "on your own", report_roots_speedup);
  return program.run(argc, argv);
}
