#pragma once

#include "views/common/selection/run_point.h"
#include "views/loops/nest_advice.h"
#include "views/loops/nest_subject.h"
#include "views/loops/nest_times.h"

#include <QAbstractScrollArea>

#include <functional>
#include <map>
#include <memory>

class QToolButton;

namespace lw {

class NestHand;
class Selection;

/// The drawn loop nest, with the time of each row beside it.
class LoopsView : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// Of the headings, which stay in place while the nest scrolls under them.
    static constexpr int headings_height = 30;

    explicit LoopsView(Selection& selection);

    /// Keeps folds and scrolling. The times of the nest before stay, dimmed, until the next profile.
    void set_nest(std::shared_ptr<const Nest> nest);
    /// Of the nest on show. Null takes the times away.
    void set_profile(const std::shared_ptr<const Profile>& profile);
    /// A stage that is faster or slower than in the baseline says so in place of its share.
    void set_changes(ProfileChanges changes);
    /// Heads the column of times with where they were measured, such as "Vulkan". Empty for the target itself.
    void set_stand_in(const QString& name);
    /// Of the nest on show. The next nest takes it away.
    void set_advice(std::vector<NestAdvice> advice);
    /// For the nest of a version that is not measured: it has no column of times, and this for a heading.
    void set_caption(const QString& caption);
    const QString& caption() const { return caption_; }
    /// Marks the turn of each loop and the card that stores. The next nest takes it away.
    void set_run_point(RunPoint point, bool scrolls);
    const RunPoint& run_point() const { return point_; }
    /// The item that is marked as storing, or -1.
    int storing_item() const;
    void fold_all(bool folded);
    /// For while the nest has the keyboard. It does not repeat.
    void bind_key(QKeyCombination key, std::function<void()> act) { keys_[key.toCombined()] = std::move(act); }

    NestHand& hand() const { return *hand_; }
    /// What is selected, if the nest shows it.
    NestSubject subject() const;
    /// In the viewport: a point of that, at which a menu can open.
    QPoint subject_point() const;
    NestSubject subject_of(int item) const;
    /// The item at a point of the viewport, or -1.
    int item_under(QPoint position) const;

    const Nest* nest() const { return nest_.get(); }
    const NestLayout& nest_layout() const { return layout_; }
    const NestTimes& times() const { return times_; }
    /// Where a point of the layout is in the viewport.
    QPoint to_viewport(QPoint point) const;

    QSize sizeHint() const override { return {560, 600}; }

signals:
    /// For the subject, which may be none.
    void menu_asked(QPoint on_screen);
    /// The index is one of `set_advice`'s list.
    void advice_clicked(int index);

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
    void paint_headings(QPainter& painter) const;
    QStringList values_out_of_sight() const;
    QString tooltip_at(QPoint position) const;
    int current_item() const;
    void choose(int item);
    void reveal(int item);
    void follow_selection();
    void set_folded(int item, bool folded);
    void set_hovered(int item);

    Selection& selection_;
    QToolButton* fold_button_;
    NestHand* hand_;
    std::shared_ptr<const Nest> nest_;
    NestLayout layout_;
    QString stand_in_;
    QString caption_;
    RunPoint point_;
    NestTimes times_;
    std::vector<NestAdvice> advice_;
    std::map<int, std::function<void()>> keys_;
    FoldedLoops folded_;
    /// The key of the item that was last chosen here, since a stage has both a card and an allocation.
    std::string chosen_;
    int hovered_ = -1;
};

} // namespace lw
