#pragma once

#include "views/common/scrub.h"
#include "views/loops/drop_painter.h"
#include "views/loops/nest_subject.h"

#include <QObject>
#include <QTimer>

class QMouseEvent;

namespace lw {

class LoopsView;

/// The pointer in the nest, once it holds something: drags an item, or scrubs a trip count. It says what the user
/// does, and is told what is legal.
class NestHand : public QObject {
    Q_OBJECT

public:
    explicit NestHand(LoopsView& view);

    /// The button went down on an item, at a point of the viewport.
    void take(int item, QPoint point);
    /// Ends a drag, whose subject is about to go. A scrub goes on: it is what brings the new nests.
    void forget_nest();
    /// The keys of the loops whose trip count is a handle for a factor.
    void set_scrubbable(std::set<std::string> keys);
    const std::set<std::string>& scrubbable() const { return scrubbable_; }
    bool is_on_handle(int item, QPoint point) const;

    bool is_busy() const { return state_ == State::Dragging || state_ == State::Scrubbing; }

    /// Makes a place legal for the rest of this drag.
    void light(const std::string& key, DropFigures figures);
    const std::map<std::string, DropFigures>& lit() const { return lit_; }
    /// `places_meant` by where the pointer is, or was let go. There are none outside the view.
    const std::vector<std::string>& aim() const { return aim_; }
    /// In the viewport.
    QPoint pointer() const { return pointer_; }

    /// What can be done with the item under the pointer.
    QString hint() const;
    /// Over the whole viewport.
    void paint(QPainter& painter) const;

signals:
    void drag_began(const lw::NestSubject& subject);
    void drag_moved();
    void drag_ended(bool dropped);
    void scrub_began(const lw::NestSubject& loop);
    void scrub_moved(lw::Travel travel);
    void scrub_ended(bool kept);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class State : uint8_t { Empty, Holding, HoldingHandle, Dragging, Scrubbing };

    bool move(const QMouseEvent& event);
    void hover();
    void begin();
    void take_aim();
    void scroll_at_edge();
    void end(bool keep);

    LoopsView& view_;
    std::set<std::string> scrubbable_;
    State state_ = State::Empty;
    NestSubject held_;
    int held_item_ = -1;
    QPoint start_;
    QPoint pointer_;
    ScrubMeter meter_;
    std::map<std::string, DropFigures> lit_;
    std::vector<std::string> aim_;
    QTimer scrolling_;
};

} // namespace lw
