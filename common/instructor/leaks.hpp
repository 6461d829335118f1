#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workbook/lab.hpp"

namespace workbook {

/// Knows a fix when it is quoted, however it is indented or wrapped. It can't know a paraphrase.
class LeakFinder {
 public:
  /// Takes the passages that are in these labs' solutions and explanations, and in no starter.
  explicit LeakFinder(const std::vector<Lab>& labs);

  /// Says which passage `text` quotes, if any. With `prose_only`, code is let through.
  std::optional<std::string> quoted_in(const std::string& text, bool prose_only) const;

 private:
  struct Passage {
    std::string squeezed;
    std::string origin;
    bool is_code;
  };

  void add_solution(const Lab& lab);
  void add_explanation(const Lab& lab);
  bool add(const std::string& text, std::size_t shortest, const std::string& origin, bool is_code);

  std::string known_;  ///< What every student has anyway.
  std::vector<Passage> passages_;
};

}  // namespace workbook
