#pragma once

#include <gputime/gate.hpp>
#include <gputime/stream.hpp>

#include "calibrate.hpp"

namespace calibrate {

/// Times work on the device with everything queued beforehand, so that the host's pace is no part
/// of the figure.
class GatedTimer {
 public:
  template <class Work>
  Duration median(int count, Work work) {
    // A kernel's first launch may wait for the device, which it must not do behind the gate.
    work(stream_);
    GPUTIME_CHECK(cudaStreamSynchronize(stream_));
    const auto once = [&] {
      gate_.close(stream_);
      timer_.start();
      work(stream_);
      timer_.stop();
      gate_.open();
      return timer_.elapsed();
    };
    return sample(count, once).median();
  }

 private:
  gputime::Stream stream_;
  gputime::Gate gate_;
  gputime::EventTimer timer_{stream_};
};

}  // namespace calibrate
