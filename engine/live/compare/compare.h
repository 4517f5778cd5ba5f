#pragma once

#include "engine/live/compare/compared.h"
#include "engine/live/session.h"

#include <stop_token>

namespace lw {

/// Runs two versions in turns in a worker of its own, and gives the settled result. `before` runs on the sizes, inputs
/// and scalars of `after`, as a Session's baseline does. It blocks, and calls `progress` on the same thread with the
/// results so far. Throws Cancelled.
ComparedResult compare_versions(const SessionOptions& options, const Request& before, const Request& after,
                                const std::stop_token& stop = {},
                                const std::function<void(const ComparedResult&)>& progress = {});

} // namespace lw
