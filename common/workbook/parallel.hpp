#pragma once

#include <cstddef>
#include <functional>

namespace workbook {

/// How many cores this process may use, which a batch system may have limited.
int usable_cores();

/// Calls `work` for 0 to count - 1 on up to `jobs` threads. After an exception no more work is
/// started, and the first one is thrown again here.
void for_each_index(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

}  // namespace workbook
