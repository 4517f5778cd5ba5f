#pragma once

#include "views/loops/nest_layout.h"
#include "views/loops/nest_times.h"

#include <QAbstractScrollArea>

#include <memory>

class QToolButton;

namespace lw {

class Selection;

/// The drawn loop nest, with the time of each row beside it.
class LoopsView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit LoopsView(Selection& selection);

    /// Keeps folds and scrolling. The times of the nest before stay, dimmed, until the next profile.
    void set_nest(std::shared_ptr<const Nest> nest);
    /// Of the nest on show. Null takes the times away.
    void set_profile(const std::shared_ptr<const Profile>& profile);
    /// Heads the column of times with where they were measured, such as "Vulkan". Empty for the target itself.
    void set_stand_in(const QString& name);

    const Nest* nest() const { return nest_.get(); }
    const NestLayout& nest_layout() const { return layout_; }
    const NestTimes& times() const { return times_; }
    /// Where a point of the layout is in the viewport.
    QPoint to_viewport(QPoint point) const;

    QSize sizeHint() const override { return {560, 600}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void arrange();
    int item_under(QPoint position) const;
    int current_item() const;
    void choose(int item);
    void reveal(int item);
    void follow_selection();
    void set_folded(int item, bool folded);
    void fold_all(bool folded);
    void set_hovered(int item);

    Selection& selection_;
    QToolButton* fold_button_;
    std::shared_ptr<const Nest> nest_;
    NestLayout layout_;
    QString stand_in_;
    NestTimes times_;
    FoldedLoops folded_;
    /// The key of the item that was last chosen here, since a stage has both a card and an allocation.
    std::string chosen_;
    int hovered_ = -1;
};

} // namespace lw
