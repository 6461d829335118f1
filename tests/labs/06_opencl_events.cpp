// What is true of a right answer to each stage of lab 06.
#include <frame/cl_platform.hpp>
#include <frame/cl_watch.hpp>

#include "measure.hpp"

namespace {

using frame::say;
using frame::opencl::context;
using frame::opencl::device;
using frame::opencl::expect_reading;
using frame::opencl::expect_timed;
using frame::opencl::Journal;
using frame::opencl::Method;
using frame::opencl::Profile;
using frame::opencl::single_command;
using frame::opencl::watch;
using gputime::Duration;

/// A count of elements for each of three rounds. PoCL compiles a kernel again for each size of
/// work-group that it picks, and multiples of 4,096 leave it few to pick from.
std::vector<std::size_t> draw_counts() {
  std::vector<std::size_t> counts;
  for (const std::size_t least : {64U, 160U, 400U}) {
    counts.push_back(4096 * frame::random().between(least, least + least / 2));
  }
  return counts;
}

Numbers draw_numbers(std::size_t count) {
  return {context(), device().device, count, frame::random()()};
}

void expect_no(const std::optional<gputime::Mismatch>& mismatch) {
  if (mismatch) frame::fail("wrong_result", "the result is wrong: " + to_string(*mismatch));
}

/// The ways to time `count` writes, applied to each batch. Writes before the first whole batch are
/// a warm-up.
std::vector<Method> batch_methods(const std::vector<Profile>& writes, std::size_t count) {
  Method span;
  Method busy;
  Method one{
      "one_event_for_many", {}, say("One of the ", count, " writes ran for as long as that")};
  Method scaled{"one_event_for_many", {}, say("Yours is ", count, " times the last write")};
  Method waits{"queue_wait_counted", {}, "Yours is longer than the device was at work"};
  Method from_queued = waits;
  Method last_from_queued = waits;
  for (std::size_t first = writes.size() % count; first < writes.size(); first += count) {
    const std::span batch = std::span(writes).subspan(first, count);
    span.gives.push_back(gputime::opencl::span_of(batch));
    busy.gives.push_back(gputime::opencl::busy_time(batch));
    scaled.gives.push_back(batch.back().ran() * count);
    from_queued.gives.emplace_back(batch.back().end - batch.front().queued);
    last_from_queued.gives.emplace_back(batch.back().end - batch.back().queued);
    waits.gives.emplace_back();
    for (const Profile& write : batch) {
      one.gives.push_back(write.ran());
      waits.gives.back() += write.end - write.queued;
    }
  }
  return {span, busy, scaled, waits, from_queued, last_from_queued, one};
}

}  // namespace

INVARIANT(write_time, "a write's time runs from its START to its END") {
  for (const std::size_t count : draw_counts()) {
    const Numbers n = draw_numbers(count);
    Duration reported{};
    const Journal journal = watch([&] { reported = write_time(n); });
    expect_timed(journal, CL_COMMAND_WRITE_BUFFER, "write");
    expect_no(n.write_mismatch());
    expect_reading(reported, "the write ran for", single_command(journal, CL_COMMAND_WRITE_BUFFER));
  }
}

INVARIANT(kernel_time, "a kernel that starts late still has its true time") {
  for (const std::size_t count : draw_counts()) {
    const Numbers n = draw_numbers(count);
    Duration reported{};
    const Journal journal = watch([&] { reported = kernel_time(n); });
    expect_timed(journal, CL_COMMAND_NDRANGE_KERNEL, "kernel");
    expect_no(n.scramble_mismatch());
    expect_reading(reported, "the kernel ran for",
                   single_command(journal, CL_COMMAND_NDRANGE_KERNEL));
  }
}

INVARIANT(write_rate, "a write's rate is its bytes over its time") {
  for (const std::size_t count : draw_counts()) {
    const Numbers n = draw_numbers(count);
    gputime::Rate reported;
    const Journal journal = watch([&] { reported = write_rate(n); });
    expect_timed(journal, CL_COMMAND_WRITE_BUFFER, "write");
    expect_no(n.write_mismatch());
    std::vector<Method> methods = single_command(journal, CL_COMMAND_WRITE_BUFFER);
    Method by_elements{"wrong_byte_count", methods.front().gives, "Yours is a quarter of that"};
    for (Duration& time : by_elements.gives) time *= sizeof(cl_uint);
    methods.push_back(by_elements);
    expect_reading(reported, say("the write of ", gputime::Bytes(n.bytes()), " moved at"), methods,
                   gputime::Bytes(n.bytes()));
  }
}

INVARIANT(batch_time, "a batch's time covers every write once, and no waiting") {
  for (const std::size_t count : draw_counts()) {
    const Numbers n = draw_numbers(count);
    const auto asked = frame::random().between<std::size_t>(5, 12);
    Duration reported{};
    const Journal journal = watch([&] { reported = batch_time(n, static_cast<int>(asked)); });
    expect_timed(journal, CL_COMMAND_WRITE_BUFFER, "write");
    const std::vector<Profile> writes = journal.profiles(CL_COMMAND_WRITE_BUFFER);
    frame::expect(writes.size() >= asked, "work_skipped",
                  say("only ", writes.size(), " of the ", asked, " writes ran"));
    expect_no(n.write_mismatch());
    expect_reading(reported, "the batch took", batch_methods(writes, asked));
  }
}

INVARIANT(map_time, "what is read through the map is the output of a kernel that starts late") {
  for (const std::size_t count : draw_counts()) {
    const Numbers n = draw_numbers(count);
    std::vector<cl_uint> result(count, 1);
    Duration reported{};
    const Journal journal = watch([&] { reported = map_time(n, result); });
    expect_timed(journal, CL_COMMAND_MAP_BUFFER, "map");
    expect_no(n.scramble_mismatch());
    frame::expect(result != std::vector<cl_uint>(count, 1), "work_skipped",
                  "nothing was copied into the result");
    if (const auto stale = n.scramble_mismatch(result)) {
      frame::fail("pointer_used_early",
                  "the device has the right numbers now, but in your result " + to_string(*stale));
    }
    // A device that shares the host's memory shows the right numbers even before its map has run.
    frame::expect(
        !journal.unmapped_unawaited, "pointer_used_early",
        "your result is right by luck: the pointer was given back before the map had run");
    expect_reading(reported, "the map ran for", single_command(journal, CL_COMMAND_MAP_BUFFER));
  }
}

INVARIANT(negative_times, "each step's time is that of its own command") {
  for (const std::size_t count : draw_counts()) {
    const Picture picture(context(), device().device, 2 * count, frame::random()());
    StepTimes reported;
    const Journal journal = watch([&] { reported = negative_times(picture); });
    expect_timed(journal, CL_COMMAND_WRITE_BUFFER, "write");
    expect_timed(journal, CL_COMMAND_NDRANGE_KERNEL, "kernel");
    expect_timed(journal, CL_COMMAND_READ_BUFFER, "read");
    expect_no(picture.negative_mismatch());
    expect_reading(reported.write, "the write ran for",
                   single_command(journal, CL_COMMAND_WRITE_BUFFER));
    expect_reading(reported.read, "the read ran for",
                   single_command(journal, CL_COMMAND_READ_BUFFER));
    expect_reading(reported.kernel, "the kernel ran for",
                   single_command(journal, CL_COMMAND_NDRANGE_KERNEL));
  }
}
