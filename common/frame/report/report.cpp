#include <cmath>
#include <frame/report.hpp>

namespace frame {

void Section::add(Figure figure) {
  const Value& value = figure.value;
  if (!std::isfinite(value.number)) {
    figure.impossible = "it is not a finite number";
  } else if ((value.unit == "s" || value.unit == "B/s") && value.number <= 0) {
    figure.impossible = value.unit == "s" ? "work takes a time above zero" : "a rate is above zero";
  }
  figures.push_back(std::move(figure));
}

const Figure* Report::find(std::string_view name) const {
  for (const Section& section : sections) {
    for (const Figure& figure : section.figures) {
      if (figure.name == name) return &figure;
    }
  }
  return nullptr;
}

}  // namespace frame
