#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "instructor/marks.hpp"

namespace workbook {

/// How the class did: which stages were hard, and who needs the instructor's attention.
class Summary {
 public:
  void add(const Marks& marks);
  std::string text() const;

 private:
  struct StageCount {
    std::size_t tried = 0;
    std::size_t passed = 0;
    std::map<std::string, std::size_t> causes;
  };

  std::size_t students_ = 0;
  std::size_t handed_in_ = 0;
  Points total_;
  std::set<std::string> backends_;
  std::map<std::string, StageCount> stages_;
  std::map<std::string, std::vector<std::string>> lists_;  ///< Students, under a heading.
};

}  // namespace workbook
