#include <frame/probe.cuh>

#include "slow_flush.hpp"

namespace {

__global__ void slow_flush(unsigned label) { frame::probe(label); }

}  // namespace

void launch_slow_flush(unsigned label, cudaStream_t stream) {
  slow_flush<<<1, 1, 0, stream>>>(label);
}
