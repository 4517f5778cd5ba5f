#pragma once

#include "app/window/pane_layout.h"
#include "engine/live/results.h"

#include <span>

namespace lw {

class Selection;

enum class PaneKind : uint8_t {
    Source,
    Loops,
    PlainLoops,
    Lowered,
    Llvm,
    Assembly,
    Glsl,
    Spirv,
    Exported,
    Image,
    Stages,
    Playback,
    Steps,
    Counts,
    Cell,
    Profile,
    Cost,
    Flame,
    Threads,
    History,
    Inputs,
    Problems,
    Advice,
    Output,
    Lesson
};

/// A row of the table of panes. Its tab, its menu item, its dimming and why it is empty all follow from this.
struct PaneInfo {
    /// How far the live loop must get before the pane has something to show.
    enum class Needs : uint8_t { Nothing, Parameters, Lowering, Listing, Run };

    PaneKind kind;
    const char* title;
    const char* icon_name;
    const char* keys;
    PaneLayout::Group group;
    Needs needs;
    QWidget* (*make_view)(Selection& selection);
    /// If it needs a listing, which is asked for only while the pane is in sight.
    ListingKind listing = ListingKind::Llvm;
};

/// In the order of PaneKind.
std::span<const PaneInfo> pane_infos();

} // namespace lw
