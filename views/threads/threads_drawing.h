#pragma once

#include "views/threads/threads_layout.h"

namespace lw {

class Drawing;
class KeptSelection;

/// All that one picture of the Threads pane shows.
struct ThreadsScene {
    const Timeline& timeline;
    /// For each of the timeline's works.
    const std::vector<std::vector<StageShare>>& shares;
    const ThreadsLayout& layout;
    const KeptSelection& selection;
    /// Under the pointer, or the keyboard's.
    std::optional<ThreadsLayout::Block> pointed;
    QSizeF size;
};

void draw_threads(Drawing& drawing, const ThreadsScene& scene);

/// From the start of its first bar to the end of its last.
double duration_ms(const Timeline& timeline, const ThreadsLayout::Block& block);
/// "parallel yo of blur_y, turn 3", or for a folded block, how much it holds.
QString describe_block(const Timeline& timeline, const ThreadsLayout::Block& block);

} // namespace lw
