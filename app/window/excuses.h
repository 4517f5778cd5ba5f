#pragma once

#include "app/window/panes.h"
#include "app/window/target/target_facts.h"

namespace lw {

/// Why a pane stays empty although nothing is wrong.
struct Excuse {
    QString heading;
    QString detail;
};

/// Nothing if the pane's result is on its way.
std::optional<Excuse> excuse_for(const PaneInfo& pane, const TargetFacts& target, bool has_kernels);
Excuse excuse_for_empty_listing(ListingKind kind);

} // namespace lw
