#pragma once

#include "engine/backend/source/c/device_writer.h"
#include "engine/lower/standalone/bounds_query.h"
#include "engine/target/target.h"

namespace lw::source {

enum class CLanguage : uint8_t { C, Cpp };

struct CRequest {
    const Pipeline& pipeline;
    const Lowered& lowered;
    const Target& target;
    std::span<const Parameter> parameters;
    BoundsQuery query;
    CLanguage language = CLanguage::C;
    /// Needed if the program has kernels.
    DeviceWriter* device = nullptr;
};

/// A pipeline as C that calls the runtime in `resources/export/runtime`. Each name that it defines begins with `lw_`,
/// but for vector types such as `f32x8` and their functions, such as `add_f32x8`.
struct CSource {
    /// The constants, and `static int lw_compute(lw_run *run, void **arguments)` after the functions that it calls.
    Listing compute;
    /// `static int lw_query(lw_run *run, void **arguments)`, which fills `run->shapes`.
    Listing query;
    /// The types and the inline functions that these two use. It includes what it needs, and has no include guard.
    std::string operations;
    bool uses_openmp = false;
};

CSource write_c(const CRequest& request);

} // namespace lw::source
