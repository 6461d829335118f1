#include <gputime/cl_check.hpp>

namespace gputime::opencl {

Error::Error(cl_int status, const char* call, const char* file, int line)
    : std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + call +
                         " failed with " + status_name(status)),
      status_(status) {}

std::string status_name(cl_int status) {
  // OpenCL has no call that names a status.
#define GPUTIME_NAME(code) \
  case code:               \
    return #code
  switch (status) {
    GPUTIME_NAME(CL_SUCCESS);
    GPUTIME_NAME(CL_DEVICE_NOT_FOUND);
    GPUTIME_NAME(CL_DEVICE_NOT_AVAILABLE);
    GPUTIME_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    GPUTIME_NAME(CL_OUT_OF_RESOURCES);
    GPUTIME_NAME(CL_OUT_OF_HOST_MEMORY);
    GPUTIME_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    GPUTIME_NAME(CL_MEM_COPY_OVERLAP);
    GPUTIME_NAME(CL_BUILD_PROGRAM_FAILURE);
    GPUTIME_NAME(CL_MAP_FAILURE);
    GPUTIME_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    GPUTIME_NAME(CL_INVALID_VALUE);
    GPUTIME_NAME(CL_INVALID_DEVICE);
    GPUTIME_NAME(CL_INVALID_CONTEXT);
    GPUTIME_NAME(CL_INVALID_QUEUE_PROPERTIES);
    GPUTIME_NAME(CL_INVALID_COMMAND_QUEUE);
    GPUTIME_NAME(CL_INVALID_HOST_PTR);
    GPUTIME_NAME(CL_INVALID_MEM_OBJECT);
    GPUTIME_NAME(CL_INVALID_KERNEL_NAME);
    GPUTIME_NAME(CL_INVALID_KERNEL);
    GPUTIME_NAME(CL_INVALID_ARG_INDEX);
    GPUTIME_NAME(CL_INVALID_ARG_SIZE);
    GPUTIME_NAME(CL_INVALID_KERNEL_ARGS);
    GPUTIME_NAME(CL_INVALID_WORK_DIMENSION);
    GPUTIME_NAME(CL_INVALID_WORK_GROUP_SIZE);
    GPUTIME_NAME(CL_INVALID_EVENT_WAIT_LIST);
    GPUTIME_NAME(CL_INVALID_EVENT);
    GPUTIME_NAME(CL_INVALID_OPERATION);
    GPUTIME_NAME(CL_INVALID_BUFFER_SIZE);
    GPUTIME_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
      return "OpenCL error " + std::to_string(status);
  }
#undef GPUTIME_NAME
}

}  // namespace gputime::opencl
