#pragma once

#include "engine/live/compare/compared.h"

#include <QAbstractButton>

namespace lw {

/// How one version's time stands to another's: "1.80× faster than baseline".
class VerdictChip : public QAbstractButton {
public:
    VerdictChip();

    /// `other` is what the earlier version is called. A verdict that is not settled is drawn as an outline.
    void show_result(const ComparedResult& result, const QString& other);
    /// In place of a verdict.
    void show_note(const QString& text, const QString& tip);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void set_words(const QString& lead, const QString& tail, const QString& tip);

    std::optional<TimeChange> change_;
    QString lead_;
    /// It is left out where there is no room.
    QString tail_;
    bool is_settled_ = true;
    bool is_failure_ = false;
};

/// Which of the two versions does not run, and why.
QString failure_sentence(const ComparedResult& result, const QString& before_name, const QString& after_name);

} // namespace lw
