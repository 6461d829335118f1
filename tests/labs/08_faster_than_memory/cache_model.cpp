#include "cache_model.hpp"

#include <algorithm>

CacheModel::Found CacheModel::find(Region region) const {
  Found found;
  for (const auto& [held, use] : newest_first_) {
    found.held += Region(std::max(held.start, region.start), std::min(held.end, region.end)).size();
    if (found.held == 0) (use == Use::work ? found.work_since : found.flushed_since) += held.size();
  }
  return found;
}

void CacheModel::touch(Region region, Use use) {
  std::vector<Entry> kept;
  std::size_t room = size_;
  const auto keep = [&](Region part, Use used_for) {
    const std::size_t fits = std::min(part.size(), room);
    if (fits > 0) kept.push_back({{part.end - fits, part.end}, used_for});
    room -= fits;
  };
  keep(region, use);
  for (const Entry& older : newest_first_) {
    keep({std::max(older.region.start, region.end), older.region.end}, older.use);
    keep({older.region.start, std::min(older.region.end, region.start)}, older.use);
  }
  newest_first_ = std::move(kept);
}
