#pragma once

#include "engine/backend/source/kernel_writer.h"
#include "engine/base/listing.h"

namespace lw::source {

struct GlslKernel {
    /// A whole compute shader for Vulkan. Labels and remarks are no part of it.
    Listing text;
    /// All but the module.
    KernelCode code;
};

/// An anonymous shader has none of the user's words, so kernels that are alike give the same text.
GlslKernel write_glsl(const Ir& ir, const KernelSite& site, const KernelOptions& options, bool is_anonymous);

} // namespace lw::source
