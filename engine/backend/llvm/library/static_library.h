#pragma once

#include "engine/lower/standalone/bounds_query.h"
#include "engine/lower/standalone/facts.h"
#include "engine/target/target.h"

#include <functional>
#include <stop_token>

namespace lw {

struct LibraryRequest {
    const Pipeline& pipeline;
    const Lowered& lowered;
    const Sources& sources;
    const Target& target;
    std::span<const Parameter> parameters;
    BoundsQuery query;
    /// Of the function. The other public symbols begin with it.
    std::string symbol;
    LibraryFacts facts;
    /// A text that is to be found among the archive's bytes.
    std::string mark;
    /// The bitcode of `resources/export/object/runtime.c` in a variant that cmake/ObjectRuntime.cmake names.
    std::function<std::string_view(std::string_view variant)> runtime;
    std::stop_token stop;
};

/// Whether a library for it starts threads. If not, its parallel loops are serial, and it can have no Fork.
bool has_threads(const Target& target);

/// An archive of one object, which holds the pipeline, its entry points and metadata, and the runtime. The target must
/// be one that `why_cannot_list` accepts. Throws Cancelled.
std::string write_static_library(const LibraryRequest& request);

} // namespace lw
