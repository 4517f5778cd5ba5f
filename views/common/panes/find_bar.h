#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace lw {

/// A search field with a count and buttons, hidden until it is opened. Its owner does the searching.
class FindBar : public QWidget {
    Q_OBJECT

public:
    FindBar();

    /// Shows the bar and takes the focus. An empty `text` keeps the last one.
    void open(const QString& text = {});
    /// Empty while the bar is closed.
    QString needle() const;
    /// `current` counts from 1, and is 0 while no match is the current one.
    void set_matches(int current, int total);
    /// Puts an option's button after the field.
    void add_option(QWidget* button);
    void add_row(QWidget* row);

signals:
    void needle_changed();
    void stepped(bool forward);
    /// The owner should take the focus back.
    void closed();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void dismiss();

    QLineEdit* field_;
    QLabel* count_;
    QBoxLayout* row_;
};

} // namespace lw
