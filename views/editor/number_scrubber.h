#pragma once

#include "views/editor/numbers.h"

#include <QObject>
#include <QPoint>

class QKeyEvent;
class QMouseEvent;

namespace lw {

class CodeEdit;

/// Lets a number in the source be dragged sideways while Ctrl is held. A whole drag is one undo step.
class NumberScrubber : public QObject {
public:
    explicit NumberScrubber(CodeEdit& edit);

    /// Changes the number at the cursor. Gives whether there is one.
    bool step(Travel travel);
    /// The number that is being dragged, or that a press would take hold of.
    std::optional<CodeRange> lit() const { return lit_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Grip {
        SourceNumber number;
        /// The whole text, before the drag.
        QString text;
        ScrubMeter meter;
    };

    std::optional<SourceNumber> number_under(QPoint point, Qt::KeyboardModifiers modifiers) const;
    void hover(QPoint point, Qt::KeyboardModifiers modifiers);
    void light(std::optional<CodeRange> range);
    bool press(const QMouseEvent& event);
    void drag(const QMouseEvent& event);
    void let_go(bool keep);
    bool key(const QKeyEvent& event);

    CodeEdit& edit_;
    std::optional<Grip> grip_;
    std::optional<CodeRange> lit_;
};

} // namespace lw
