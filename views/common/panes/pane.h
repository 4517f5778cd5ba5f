#pragma once

#include <QWidget>

class QPushButton;

namespace lw {

/// Holds a view, and says so when that has nothing to show or is out of date. The view need know of neither.
class Pane : public QWidget {
public:
    explicit Pane(QWidget* view);

    QWidget* view() const { return view_; }
    /// Hides the view behind the reason why it is empty.
    void show_message(const QString& icon_name, const QString& heading, const QString& detail = {});
    void show_view();
    /// A button under any message, while the action is visible.
    void set_action(QAction* action);
    /// The heading of the message on show, if one is.
    const QString& message() const { return heading_; }

    /// Shows another widget in place of the view and any message, until it is set to null. It becomes a child.
    void set_cover(QWidget* cover);
    QWidget* cover() const { return cover_; }

    /// Dims the view, which still takes clicks.
    void set_stale(bool stale);
    bool is_stale() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QRect message_area() const;
    void place_button();

    QWidget* view_;
    /// Holds the view, and hides it under a cover.
    QWidget* holder_;
    QWidget* cover_ = nullptr;
    QWidget* veil_;
    QPushButton* button_ = nullptr;
    QAction* action_ = nullptr;
    QString icon_name_;
    QString heading_;
    QString detail_;
};

/// A button that has the text of an action, triggers it, and is visible while that is.
QPushButton* make_action_button(QAction* action, QWidget* parent);

} // namespace lw
