#include "steps.hpp"

namespace {

using Memory = MemoryAttributes;

Rate gigabytes(double value) { return Rate::from_gigabytes_per_second(value); }

Rate works_in_floats(Memory m) {
  return gigabytes(2.0F * static_cast<float>(m.clock_kilohertz) * static_cast<float>(m.bus_bits) /
                   8e6F);
}
Rate counts_one_second(Memory m) {
  return Bytes(m.bus_bits / 4) * m.clock_kilohertz * 1000 / std::chrono::seconds(1);
}
Rate counts_bits(Memory m) { return gigabytes(2e-6 * m.clock_kilohertz * m.bus_bits); }
Rate takes_megahertz(Memory m) { return gigabytes(2e-3 * m.clock_kilohertz * m.bus_bits / 8); }
Rate divides_by_a_gibibyte(Memory m) {
  return gigabytes(2e3 * m.clock_kilohertz * m.bus_bits / 8 / (1 << 30));
}
Rate overflows(Memory m) {
  return gigabytes(2e-9 * (1000U * static_cast<unsigned>(m.clock_kilohertz)) * m.bus_bits / 8);
}

const frame::Attempts<decltype(memory_peak)> memory_peak_attempts(
    "memory_peak",
    {{"works in floats", frame::passes, works_in_floats},
     {"counts the bytes of one second", frame::passes, counts_one_second},
     {"counts bits", "bits_taken_for_bytes", counts_bits},
     {"takes the clock for megahertz", "wrong_unit", takes_megahertz},
     {"divides by a GiB", "wrong_unit", divides_by_a_gibibyte},
     {"overflows 32 bits", "wrong_peak", overflows},
     {"quotes the data sheet", "wrong_peak", [](Memory) { return gigabytes(3352); }}});

}  // namespace

Rate memory_peak(MemoryAttributes memory) { return memory_peak_attempts.chosen()(memory); }
