#pragma once

#include <QDeadlineTimer>
#include <QWidget>

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace lw::inputs {

/// One thing that can be bound: its name and type, a control, and a button that takes the binding away.
class Row : public QWidget {
    Q_OBJECT

public:
    Row(const QString& name, const QString& reset_label);

    const QString& name() const { return name_; }
    /// So that the controls of all rows start at one place.
    int caption_width() const;
    void set_caption_width(int width);
    const QString& flag() const { return flag_; }
    /// From left to right.
    QList<QWidget*> focus_order() const;

signals:
    void chosen(const QString& binding);

protected:
    /// Sets the control to a value, without sending it.
    virtual void show_value(const QString& value) = 0;

    QHBoxLayout& controls() { return *controls_; }
    void set_type(const QString& type);
    /// Takes the value that a result was computed with, unless the user has since chosen another.
    void follow(const QString& value, const QString& unbound);
    void stop_ignoring_results() { echoes_until_ = QDeadlineTimer(0); }
    /// Shows and sends the user's choice.
    void choose(const QString& value);
    /// Under the control. Empty to remove it.
    void show_problem(const QString& problem);
    /// A sign beside the caption that the row still lacks a value, with the reason as its tooltip. Empty to remove it.
    void set_flag(const QString& reason);
    void paintEvent(QPaintEvent* event) override;

private:
    void take(const QString& value);

    QString name_;
    QString type_;
    QString value_;
    QString unbound_;
    QString problem_;
    QString flag_;
    /// Until then, results that were already under way may still carry older values.
    QDeadlineTimer echoes_until_{0};
    int caption_width_ = 0;
    QHBoxLayout* controls_;
    QToolButton* reset_;
};

} // namespace lw::inputs
