#pragma once

#include "engine/backend/source/c/device_writer.h"
#include "engine/export/code/subject.h"

namespace lw {

/// What a format with kernels puts into the pipeline's source. It adds its own files and lines of CMake afterwards,
/// when its writer has seen the kernels.
struct DeviceParts {
    source::DeviceWriter* writer = nullptr;
    /// Exported files that the source includes after the runtime, and before the pipeline.
    std::vector<std::string> includes;
    /// The name of a `const lw_device` that one of them defines. `resources/export/runtime/run.h` has the struct.
    std::string hooks;
};

/// Adds `NAME.c` or `NAME.cpp`, its runtime and operations, and the lines of CMake that make the library. Those link
/// with keywords, as in `target_link_libraries(... PRIVATE ...)`.
void add_source_library(const Subject& subject, Package& package, const DeviceParts& device = {});

} // namespace lw
