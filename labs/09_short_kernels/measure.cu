// Lab 09. This is the only file that you edit. measure.hpp says what each function must return.
#include <gputime/device_code.cuh>

#include "measure.hpp"

/// Returns how long the kernel itself runs.
gputime::Duration kernel_time(const ShortKernel& k) {
  cudaStream_t stream = k.stream();
  gputime::Samples readings;
  for (int run = 0; run < 7; ++run) {
    readings.add(gputime::time_on_device(stream, [&] { k.launch(stream); }));
  }
  return readings.median();
}

/// Returns the device's time for one of `launches` launches that run back to back.
gputime::Duration batch_time(const ShortKernel& k, int launches) {
  gputime::EventTimer timer(k.stream());
  timer.start();
  for (int i = 0; i < launches; ++i) k.launch(k.stream());
  timer.stop();
  return timer.elapsed() / launches;
}

/// A gate: holds back what is queued behind it, until the host opens it.
__global__ void hold(volatile GateFlags* flags, [[maybe_unused]] std::uint64_t patience_ns) {
  while (flags->open == 0) {
    gputime::spin_for(1000);  // Each look at the flag crosses the link, so pause between them.
  }
}

/// Returns the device's time for one launch, in a graph of `launches` of them.
gputime::Duration graph_time(const ShortKernel& k, int launches) {
  cudaGraph_t graph = nullptr;
  GPUTIME_CHECK(cudaStreamBeginCapture(k.stream(), cudaStreamCaptureModeGlobal));
  for (int i = 0; i < launches; ++i) k.launch(k.stream());
  GPUTIME_CHECK(cudaStreamEndCapture(k.stream(), &graph));

  cudaGraphExec_t runnable = nullptr;
  gputime::EventTimer timer(k.stream());
  timer.start();
  GPUTIME_CHECK(cudaGraphInstantiate(&runnable, graph, 0));
  GPUTIME_CHECK(cudaGraphLaunch(runnable, k.stream()));
  timer.stop();
  const gputime::Duration time = timer.elapsed();

  GPUTIME_CHECK(cudaGraphExecDestroy(runnable));
  GPUTIME_CHECK(cudaGraphDestroy(graph));
  return time / launches;
}

/// On your own: returns what one step of the loop costs the device, and what it costs the host.
StepCost step_cost([[maybe_unused]] const Controller& controller, [[maybe_unused]] int steps) {
  // Write this one from nothing.
  return {};
}
