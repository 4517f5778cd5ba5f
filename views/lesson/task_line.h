#pragma once

#include "views/lesson/standing.h"

#include <QAbstractButton>

namespace lw {

/// Keeps the task's state in sight while its card is not, and leads there.
class TaskLine : public QAbstractButton {
public:
    static constexpr int line_height = 32;

    explicit TaskLine(QWidget* parent);

    void show_marks(const Marks& marks, const TaskStanding& standing);
    void set_card_is_above(bool is_above);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    TaskStanding standing_;
    std::vector<bool> met_;
    bool card_is_above_ = false;
};

} // namespace lw
