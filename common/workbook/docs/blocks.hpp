// The parts of the Markdown pages that are made from source files and from stored runs. Each lies
// between a comment and `<!-- end -->`:
//
//   <!-- code: PATH [FUNCTION] -->            the function, or the whole file
//   <!-- output: LAB.starter [PART] -->       a stored run, or LAB.solution, with its plots
//   <!-- timeline: LAB STAGE -->              a stored timeline of the starter, or of LAB.solution
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workbook/workspace.hpp"

namespace workbook {

struct Block {
  std::string kind;
  std::string subject;
  std::string detail;  ///< May be empty.
};

/// `markdown` with the inside of each block replaced by what `fill` gives for it.
std::string refilled(const std::string& markdown,
                     const std::function<std::string(const Block&)>& fill);

/// The README, the manual, the lessons and the explanations.
std::vector<fs::path> markdown_pages(const Workspace& workspace);

/// Where the run behind an output or timeline block is stored.
fs::path stored_result(const Workspace& workspace, const Block& block);

/// The inside of a block on `page`. With `draw`, it also writes the plots that it refers to.
std::string block_text(const Workspace& workspace, const fs::path& page, const Block& block,
                       bool draw);

}  // namespace workbook
