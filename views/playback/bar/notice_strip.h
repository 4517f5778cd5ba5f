#pragma once

#include <QWidget>

class QPushButton;

namespace lw {

/// One line of words with a button at its end. It is there only while it has something to say.
class NoticeStrip : public QWidget {
public:
    NoticeStrip();

    void set_text(const QString& text, bool is_warning);
    const QString& text() const { return text_; }
    /// The button is there while the action is visible.
    void set_action(QAction* action);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
    bool is_warning_ = false;
    QPushButton* button_ = nullptr;
};

} // namespace lw
