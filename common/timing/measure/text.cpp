#include <gputime/compare.hpp>
#include <iomanip>
#include <sstream>

namespace gputime {
namespace {

std::string percent(double fraction) { return three_digits(100 * fraction) + '%'; }

std::ostream& label(std::ostream& out, const char* name) {
  return out << "  " << std::left << std::setw(14) << name;
}

/// The interval is given as distances, because at three digits its ends often read the same.
void write(std::ostream& out, const char* name, const Timing& timing) {
  label(out, name) << to_string(timing.median);
  if (timing.interval) {
    out << " (-" << to_string(timing.median - timing.interval->low) << ", +"
        << to_string(timing.interval->high - timing.median) << ")\n";
  } else {
    out << " (too few samples for an interval)\n";
  }
}

void write(std::ostream& out, const char* name, const std::string& rate,
           std::optional<double> share) {
  label(out, name) << rate << (share ? ", " + percent(*share) + " of the peak" : "") << '\n';
}

void write_verdict(std::ostream& out, const Comparison& comparison) {
  if (comparison.faster == Faster::cannot_tell) {
    out << "can't tell which is faster by " << 100 * comparison.options.least_effect << "% or more";
  } else {
    out << (comparison.faster == Faster::a ? "a" : "b") << " is faster";
  }
  if (const std::optional<Ratio>& ratio = comparison.ratio) {
    out << ": at " << 100 * comparison.options.confidence << "% confidence, b's "
        << (comparison.of_raw_times ? "raw" : "net") << " time is " << std::fixed
        << std::setprecision(4) << ratio->value << " times a's (" << ratio->low << " to "
        << ratio->high << ')';
  }
  out << (comparison.stop == Stop::budget ? "; the budget ran out\n" : "\n");
}

}  // namespace

std::string to_string(const Warning& warning) {
  return warning.message + " (GPU Timing Labs, lab " + (warning.lab < 10 ? "0" : "") +
         std::to_string(warning.lab) + ')';
}

std::string to_string(const Measurement& measurement) {
  const Measurement& m = measurement;
  std::ostringstream out;
  out << m.device.name << ", cache " << (m.options.cache == Cache::hot ? "hot" : "flushed")
      << (m.options.gated ? "" : ", no gate") << ": medians with " << 100 * m.options.confidence
      << "% intervals\n";
  write(out, "device, net", m.device_net);
  write(out, "device, raw", m.device_raw);
  write(out, "empty kernel", m.floor);
  write(out, "queueing", m.queueing);
  write(out, "end to end", m.end_to_end);
  label(out, "first call") << to_string(m.first_call) << '\n';
  if (m.memory_rate) write(out, "memory", to_string(*m.memory_rate), m.memory_share);
  if (m.link_rate) write(out, "link", to_string(*m.link_rate), m.link_share);
  if (m.operations_per_second) {
    write(out, "arithmetic", three_digits(*m.operations_per_second / 1e9) + " Gop/s",
          m.operations_share);
  }
  label(out, "samples") << m.device_raw.samples.size() << " in " << to_string(m.took) << ", until "
                        << (m.stop == Stop::precise ? "the interval was tight enough\n"
                                                    : "the budget ran out\n");
  for (const Warning& warning : m.warnings) out << "warning: " << to_string(warning) << '\n';
  return out.str();
}

std::string to_string(const Comparison& comparison) {
  std::ostringstream out;
  out << comparison.a.device.name << ": ";
  write_verdict(out, comparison);
  write(out, "a, net", comparison.a.device_net);
  write(out, "b, net", comparison.b.device_net);
  for (const Measurement* side : {&comparison.a, &comparison.b}) {
    for (const Warning& warning : side->warnings) {
      out << "warning for " << (side == &comparison.a ? "a: " : "b: ") << to_string(warning)
          << '\n';
    }
  }
  return out.str();
}

}  // namespace gputime
