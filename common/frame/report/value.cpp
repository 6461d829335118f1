#include <fmt/format.h>

#include <frame/value.hpp>

namespace frame {

std::string to_string(const Value& value) {
  const auto& [number, unit, text] = value;
  if (unit == "text") return text;
  if (unit == "count") return fmt::format("{:.0f}", number);
  if (unit == "s") return gputime::to_string(gputime::Duration(number));
  if (unit == "B/s") return gputime::to_string(gputime::Rate::from_bytes_per_second(number));
  if (unit == "B" && number >= 0 && number < 0x1p64) {
    return gputime::to_string(gputime::Bytes(static_cast<std::uint64_t>(number)));
  }
  const bool attached = unit.empty() || unit == "×" || unit == "%";
  return gputime::three_digits(number) + (attached ? "" : " ") + unit;
}

}  // namespace frame
