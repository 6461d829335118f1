// Judges a statistical method by how often it errs, since a sound one errs now and then too.
#pragma once

#include <functional>
#include <string>

/// How often a sound method may err, and how often an unsound one does.
struct ErrorRates {
  double sound;
  double unsound;
};

struct Tally {
  int experiments = 0;
  int errors = 0;
  bool too_many = false;
};

/// Wald's sequential test: repeats an experiment until its errors favour one of the two rates.
/// For a method that errs no more than `rates.sound`, the odds are a supermartingale, so by Ville's
/// inequality they ever reach 10⁷ with a chance of at most 10⁻⁷, however often we look.
Tally count_errors(ErrorRates rates, const std::function<bool()>& errs);

/// "12 of 240 (5.00%)".
std::string to_string(const Tally& tally);
