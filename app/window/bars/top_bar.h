#pragma once

#include "app/window/bars/choices.h"
#include "app/window/bars/device_badge.h"
#include "app/window/bars/result_mark.h"
#include "app/window/target/target_box.h"

class QBoxLayout;
class QMenuBar;

namespace lw {

/// The median time of a run, large, with its spread and the rate that it comes to.
class TotalTime : public QWidget {
public:
    explicit TotalTime(LiveLink& link);

    /// `why` stands in place of the time.
    void forget(const QString& why = "Not measured yet");
    /// Leaves out the best time and the rate, to make room for a verdict.
    void set_brief(bool brief);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void show_time(const MeasuredResult& result);
    void dim();
    int width_with_warning() const;

    /// Zero while there is none.
    double run_ms_ = 0;
    QString why_none_;
    QString spread_;
    QString details_;
    /// Why the time is rough, in two or three words. It takes the place of the details.
    QString warning_;
    bool stale_ = false;
    bool is_brief_ = false;
    QTimer patience_;
};

/// The menus, and under them the toolbar.
class TopBar : public QWidget {
public:
    /// What the toolbar serves. Playback and steps have a size of their own, and no time.
    enum class Purpose : uint8_t { Timing, Playing, Stepping };

    TopBar(LiveLink& link, DeviceFinder& devices);

    QMenuBar& menus() const { return *menus_; }
    /// The one with this title.
    QMenu& menu(const QString& title) const;
    TargetBox& target_box() const { return *target_; }
    SizeBox& size_box() const { return *size_; }
    TotalTime& total() const { return *total_; }
    /// For another document.
    void forget_results();

    /// Buttons at the left end and at the right.
    void add_button(QAction* action);
    void add_end_button(QAction* action);
    void add_end_widget(QWidget* widget);
    /// Before the target.
    void add_pipeline_box(QWidget* box);
    void add_beside_total(QWidget* widget);
    /// The main button, while its action is visible.
    void add_offer(QAction* action);
    /// At the far left, in place of the buttons there for as long as it is shown.
    void set_lesson_bar(QWidget* bar);
    /// After the target, while the purpose is not Timing.
    void add_playback_control(QWidget* control);
    /// At the right, while it is Playing.
    void add_playback_end_widget(QWidget* widget);
    /// At the right, while it is not Timing.
    void add_learning_end_widget(QWidget* widget);
    void set_purpose(Purpose purpose);
    void set_title(const QString& title);
    /// Lines the total up with a column below, where there is room.
    void align_total(int x);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    class Controls;

    void show_parts();

    QMenuBar* menus_;
    TargetBox* target_;
    SizeBox* size_;
    TotalTime* total_;
    ResultMark* mark_;
    DeviceBadge* badge_;
    Controls* controls_;
    /// Rows of widgets that come and go together.
    QWidget* buttons_;
    QWidget* sizing_;
    QWidget* times_;
    QWidget* timing_end_;
    QWidget* playing_;
    QWidget* playing_end_;
    QWidget* learning_end_;
    QWidget* lesson_bar_ = nullptr;
    QBoxLayout* tools_;
    Purpose purpose_ = Purpose::Timing;
    QString title_;
};

} // namespace lw
