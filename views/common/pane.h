#pragma once

#include <QWidget>

namespace lw {

/// Holds a view, and says so when that has nothing to show or is out of date. The view need know of neither.
class Pane : public QWidget {
public:
    explicit Pane(QWidget* view);

    QWidget* view() const { return view_; }
    /// Hides the view behind the reason why it is empty.
    void show_message(const QString& icon_name, const QString& heading, const QString& detail = {});
    void show_view();
    /// The heading of the message on show, if one is.
    const QString& message() const { return heading_; }

    /// Dims the view, which still takes clicks.
    void set_stale(bool stale);
    bool is_stale() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* view_;
    QWidget* veil_;
    QString icon_name_;
    QString heading_;
    QString detail_;
};

} // namespace lw
