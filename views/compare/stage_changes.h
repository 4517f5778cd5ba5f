#pragma once

#include "engine/live/compare/explanation.h"
#include "views/common/selection/roster.h"
#include "views/compare/painted_page.h"

namespace lw {

/// The stages in order of time lost, each with the directives, counts and advice that changed.
class StageChanges : public PaintedPage {
public:
    /// The roster is that of the later version. The explanation may be null, or of earlier rounds.
    void set_comparison(const ComparedResult& compared, const Explanation* explanation, const Roster& roster);
    const std::vector<Explanation::Stage>& stages() const { return stages_; }

protected:
    int page_height(int width) const override;
    void paint_page(QPainter& painter, int width) const override;

private:
    void paint_heading(QPainter& painter, const QRect& row, const Explanation::Stage& stage) const;
    void paint_loss(QPainter& painter, const QRect& box, const TimeChange& change) const;

    std::vector<Explanation::Stage> stages_;
    std::vector<Explanation::Count> settings_;
    Roster roster_;
    bool is_explained_ = false;
    /// The most that any stage lost or gained.
    double greatest_ms_ = 0;
};

} // namespace lw
