#include <gputime/graph.hpp>

#include "gated_timer.hpp"

namespace calibrate {
namespace {

constexpr int nodes = 200;

__global__ void do_nothing() {}

gputime::Graph chain_of(int kernels, cudaStream_t stream) {
  return {stream, [&] {
            for (int i = 0; i < kernels; ++i) do_nothing<<<1, 1, 0, stream>>>();
          }};
}

void launch(cudaGraphExec_t graph, cudaStream_t stream) {
  GPUTIME_CHECK(cudaGraphLaunch(graph, stream));
}

}  // namespace

void measure_graphs(Fields& fields) {
  const gputime::Stream stream;
  const gputime::Graph chain = chain_of(nodes, stream);
  const gputime::GraphExec many(chain);
  const gputime::GraphExec one(chain_of(1, stream));

  GatedTimer gated;
  const Duration for_one = gated.median(51, [&](cudaStream_t behind) { launch(one, behind); });
  const Duration for_many = gated.median(21, [&](cudaStream_t behind) { launch(many, behind); });
  fields.set_us("graph/kernel_overhead_us", (for_many - for_one) / (nodes - 1));
  fields.set_us("graph/launch_call_us", sample_call(101, [&] { launch(many, stream); }).median());

  Samples instantiation;
  const Samples upload = sample(21, [&] {
    const gputime::HostTimer timer;
    const gputime::GraphExec fresh(chain);
    instantiation.add(timer.elapsed());
    const Duration first = gputime::time_on_host([&] { launch(fresh, stream); });
    return first - gputime::time_on_host([&] { launch(fresh, stream); });
  });
  fields.set_us("graph/instantiate_node_us", instantiation.median() / nodes);
  fields.set_us("graph/upload_node_us", upload.median() / nodes);
}

}  // namespace calibrate
