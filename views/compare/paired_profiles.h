#pragma once

#include "views/common/selection/roster.h"
#include "views/compare/comparison_rows.h"
#include "views/compare/painted_page.h"

namespace lw {

/// The profiles of two versions side by side, on one scale.
class PairedProfiles : public PaintedPage {
public:
    /// The roster is that of the later version.
    void set_comparison(const ComparedResult& compared, const Roster& roster);
    void set_names(const QString& before, const QString& after);

protected:
    int page_height(int width) const override;
    void paint_page(QPainter& painter, int width) const override;

private:
    void paint_half(QPainter& painter, const QRect& box, const ProfilePair& row, bool is_after) const;

    std::vector<ProfilePair> rows_;
    Roster roster_;
    QString before_name_;
    QString after_name_;
    /// The longest time that has a bar.
    double greatest_ms_ = 0;
    int name_width_ = 0;
};

} // namespace lw
