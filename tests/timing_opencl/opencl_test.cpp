#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <gputime/cl_device.hpp>
#include <gputime/cl_pinned.hpp>
#include <gputime/cl_timers.hpp>
#include <gputime/random.hpp>
#include <thread>

namespace {

using namespace gputime::literals;
using namespace gputime::opencl;
using namespace std::chrono_literals;
using gputime::Duration;

DeviceFacts made_up(const char* name, int platform_number, const char* platform, bool is_gpu) {
  DeviceFacts facts;
  facts.name = name;
  facts.platform_number = platform_number;
  facts.platform = platform;
  facts.is_gpu = is_gpu;
  return facts;
}

std::vector<DeviceFacts> made_up_devices() {
  return {made_up("cpu", 0, "Portable Computing Language", false),
          made_up("cores", 1, "Vendor 2", false), made_up("integrated", 1, "Vendor 2", true),
          made_up("card", 2, "NVIDIA CUDA", true)};
}

std::string chosen(std::string_view platform, int number = 0) {
  return choose_device(made_up_devices(), platform, number).name;
}

struct RealDevice {
  cl::Device device = choose_device(all_devices(), "", 0).device;
  cl::Context context = make<cl::Context>(device, nullptr, nullptr, nullptr);
  cl::CommandQueue queue = profiling_queue(context, device);
  PinnedMemory host{queue, 1_MiB};
  cl::Buffer buffer = make<cl::Buffer>(context, CL_MEM_READ_WRITE, host.bytes().count(), nullptr);

  cl::Event write(const cl::CommandQueue& in, const std::vector<cl::Event>& after = {}) const {
    cl::Event event;
    GPUTIME_CL_CHECK(in.enqueueWriteBuffer(buffer, CL_FALSE, 0, host.bytes().count(), host.data(),
                                           &after, &event));
    return event;
  }
};

}  // namespace

TEST_CASE("a GPU comes first, whatever its vendor or platform") {
  CHECK(chosen("") == "integrated");
  CHECK(chosen("", 1) == "card");
  CHECK(chosen("", 2) == "cpu");
  CHECK(chosen("1", 1) == "cores");
}

TEST_CASE("a platform is named by its number or by part of its name") {
  CHECK(chosen("nvidia") == "card");
  CHECK(chosen("PoCL") == "cpu");
  CHECK(chosen("2") == "card");
  CHECK(chosen("vendor 2") == "integrated");
}

TEST_CASE("a platform or a device that isn't there is refused, with those that are") {
  CHECK_THROWS_WITH_AS(chosen("7"),
                       "there is no OpenCL platform '7'; those with a device are 0 (Portable "
                       "Computing Language), 1 (Vendor 2), 2 (NVIDIA CUDA)",
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(chosen("pocl", 1), "there is no OpenCL device 1; the last is 0",
                       std::invalid_argument);
  CHECK_THROWS_AS(chosen("", -1), std::invalid_argument);
}

TEST_CASE("a failed call names itself and its error") {
  std::string message;
  try {
    GPUTIME_CL_CHECK(CL_INVALID_EVENT + 0);
  } catch (const Error& error) {
    CHECK(error.status() == CL_INVALID_EVENT);
    message = error.what();
  }
  CHECK(message.find("opencl_test.cpp:") != std::string::npos);
  CHECK(message.ends_with("CL_INVALID_EVENT + 0 failed with CL_INVALID_EVENT"));
  CHECK(status_name(-9999) == "OpenCL error -9999");
}

TEST_CASE("a span has the gaps and busy time does not, in any order and on a clock from 1970") {
  gputime::Random random(1);
  for (int round = 0; round < 100; ++round) {
    const std::chrono::nanoseconds queued(1'800'000'000'000'000'000 + random.between(0, 1000));
    const std::chrono::nanoseconds ran(random.between(1, 1000));
    const std::chrono::nanoseconds gap(random.between(0, 1000));
    const int count = random.between(1, 20);
    std::vector<Profile> commands;
    for (int i = 0; i < count; ++i) {
      const auto start = queued + gap + i * (ran + gap);
      commands.push_back({queued, queued, start, start + ran});
    }
    CHECK(commands.front().waited() == Duration(gap));
    std::shuffle(commands.begin(), commands.end(), random);
    CHECK(span_of(commands) == Duration(count * (ran + gap) - gap));
    CHECK(busy_time(commands) / ran == doctest::Approx(count));
  }
  CHECK_THROWS_AS(span_of({}), std::invalid_argument);
}

TEST_CASE_FIXTURE(RealDevice, "profile_of waits for a command that is held back") {
  auto gate = make<cl::UserEvent>(context);
  const cl::Event event = write(queue, {gate});
  std::atomic<bool> opened = false;
  const std::jthread opener([&] {
    std::this_thread::sleep_for(20ms);
    opened = true;
    gate.setStatus(CL_COMPLETE);
  });
  const Profile profile = profile_of(event);
  CHECK(opened);
  CHECK(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE);
  CHECK(profile.ran() > 0ms);
}

TEST_CASE_FIXTURE(RealDevice, "a queue without profiling is an error, and not a time of zero") {
  const auto plain = make<cl::CommandQueue>(context, device, cl_command_queue_properties{0});
  CHECK_THROWS_AS(profile_of(write(plain)), Error);
}

TEST_CASE_FIXTURE(RealDevice, "the host's clock encloses the events of the same run") {
  const Timing timing = time_commands(queue, [&] {
    return std::vector{write(queue), write(queue), write(queue)};
  });
  REQUIRE(timing.commands.size() == 3);
  CHECK(timing.commands[0].start < timing.commands[2].start);
  // The two clocks may run at slightly different rates.
  CHECK(span_of(timing.commands) <= 1.01 * timing.on_host);
}

TEST_CASE_FIXTURE(RealDevice, "data goes from pinned memory through a kernel and back") {
  const std::span bytes(static_cast<unsigned char*>(host.data()), host.bytes().count());
  std::fill(bytes.begin(), bytes.end(), 20);
  auto kernel = make<cl::Kernel>(
      build_program(context, "kernel void twice(global uchar* x) { x[get_global_id(0)] *= 2; }"),
      "twice");
  GPUTIME_CL_CHECK(kernel.setArg(0, buffer));
  write(queue);
  GPUTIME_CL_CHECK(queue.enqueueNDRangeKernel(kernel, cl::NullRange, bytes.size()));
  GPUTIME_CL_CHECK(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data()));
  CHECK(std::count(bytes.begin(), bytes.end(), 40) == bytes.size());
}

TEST_CASE_FIXTURE(RealDevice, "what can't be made or built throws") {
  CHECK_THROWS_AS(PinnedMemory(queue, 0_B), Error);
  std::string log;
  try {
    build_program(context, "kernel void broken() { no_such_name = 1; }");
  } catch (const std::runtime_error& error) {
    log = error.what();
  }
  CHECK(log.find("no_such_name") != std::string::npos);
}
