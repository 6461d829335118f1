#include <doctest/doctest.h>

#include "workbook/doctor/examination.hpp"
#include "workbook/text.hpp"

using namespace workbook;

namespace {

struct SoundMachine {
  MachineFacts facts;

  SoundMachine() {
    facts.nvcc = "/opt/cuda/bin/nvcc";
    facts.toolkit = facts.driver_cuda = 13000;
    facts.oldest_capability = 75;
    facts.nvcc_builds = facts.opencl_loader = true;
    facts.cards = {{"A card", 90}};
    facts.opencl_platforms = {"Portable Computing Language (The pocl project): Intel or AMD CPU"};
  }
  std::string remedies() const {
    std::string all;
    for (const Diagnosis& line : diagnose(facts)) all += line.remedy;
    return all;
  }
};

}  // namespace

TEST_CASE_FIXTURE(SoundMachine, "a sound machine needs no remedy, with a card or without") {
  CHECK(remedies().empty());
  facts.nvcc.clear();
  CHECK(contains(remedies(), "Install CUDA Toolkit"));
  facts.cards.clear();
  facts.driver_cuda = 0;
  CHECK(remedies().empty());
}

TEST_CASE_FIXTURE(SoundMachine, "a toolkit newer than its driver matters if the runtime says so") {
  facts.toolkit = 13010;
  CHECK(remedies().empty());
  facts.driver_cuda = 12040;
  facts.runtime_error = "cudaErrorInsufficientDriver";
  CHECK(contains(remedies(), "use CUDA Toolkit 12.4"));
}

TEST_CASE_FIXTURE(SoundMachine, "a card too old for the toolkit") {
  facts.cards = {{"An older card", 61}};
  CHECK(contains(remedies(), "Use CUDA Toolkit 12"));
  facts.cards = {{"A very old card", 35}};
  CHECK(contains(remedies(), "use the simulator"));
}

TEST_CASE_FIXTURE(SoundMachine, "a card with no driver") {
  facts.cards.clear();
  facts.driver_cuda = 0;
  facts.gpu_vendors = {"NVIDIA"};
  CHECK(contains(remedies(), "NVIDIA driver"));
  facts.wsl = true;
  CHECK(contains(remedies(), "in Windows"));
}

TEST_CASE_FIXTURE(SoundMachine, "OpenCL drivers that are unregistered or missing") {
  facts.nvidia_opencl_installed = true;
  facts.gpu_vendors = {"Intel", "AMD"};
  CHECK(contains(remedies(), "nvidia.icd"));
  CHECK(contains(remedies(), "intel-opencl-icd"));
  CHECK(contains(remedies(), "ROCm"));
  facts.opencl_platforms = {"NVIDIA CUDA", "Intel(R) OpenCL Graphics", "AMD Accelerated"};
  CHECK(remedies().empty());
  facts.opencl_platforms.clear();
  CHECK(contains(remedies(), "pocl-opencl-icd"));
}

TEST_CASE_FIXTURE(SoundMachine, "a coarse clock") {
  facts.clock_step = std::chrono::milliseconds(4);
  CHECK(contains(remedies(), "Trust events"));
}
