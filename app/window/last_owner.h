#pragma once

#include "engine/live/results.h"

#include <set>

namespace lw {

/// Outlasts the views as an owner of results, so that its thread and not the window's frees them. A pipeline's IR and
/// a run's buffers take milliseconds to free.
class LastOwner {
public:
    /// Also its large parts, which a view may keep for longer than the whole.
    void share(const Result& result);
    /// Frees what has no other owner any more.
    void let_go();

private:
    std::set<std::shared_ptr<const void>, std::owner_less<>> owned_;
};

} // namespace lw
