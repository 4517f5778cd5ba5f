#pragma once

namespace lw {

/// Lets any ordinary thread that wakes take the processor from this one at once, and from those that it starts. They
/// keep their share of time. Before Linux 6.12 it does nothing.
void give_way_to_waking_threads();

} // namespace lw
