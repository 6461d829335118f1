// Flat JSON for the check programs, so that they need not compile the JSON library again.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace frame {

using JsonFields = std::map<std::string, std::string>;

std::string json_line(const JsonFields& fields);
std::string json_line(const std::vector<JsonFields>& list);

}  // namespace frame
