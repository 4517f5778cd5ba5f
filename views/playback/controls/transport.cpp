#include "views/playback/controls/transport.h"

#include "engine/live/playback/playback.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/selection/selection.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/playback/controls/scrubber.h"
#include "views/playback/controls/snug_box.h"
#include "views/playback/run_names.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include <map>
#include <utility>

namespace lw {
namespace {

/// With less room than this beside the controls, the timeline goes above them.
constexpr int narrowest_timeline = 420;
/// The controls count as at least this wide, so that a choice in a box does not move the timeline to another row.
constexpr int usual_controls_width = 470;

QVariant step_unit_value(StepUnit unit) {
    return QPoint(unit.runner, unit.loop.index);
}

QIcon swatch_icon(const QColor& color, double pixel_ratio) {
    QPixmap pixmap(QSize(metrics::icon, metrics::icon) * pixel_ratio);
    pixmap.setDevicePixelRatio(pixel_ratio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint_swatch(painter, QPointF(metrics::icon, metrics::icon) / 2, color);
    painter.end();
    return pixmap;
}

/// The first thread of each kind and number. To follow one of a block is to follow its like in the others.
std::map<std::pair<Trace::Thread::Kind, int32_t>, int32_t> threads_to_follow(const Trace& trace) {
    std::map<std::pair<Trace::Thread::Kind, int32_t>, int32_t> threads;
    for (int32_t at = 0; at < std::ssize(trace.threads); at++) {
        threads.try_emplace({trace.threads[at].kind, trace.threads[at].number}, at);
    }
    return threads;
}

} // namespace

class Transport::Parts {
public:
    Parts(Transport& bar, Playhead& playhead, Selection& selection)
        : bar_(bar), playhead_(playhead), selection_(selection),
          layout_(new QBoxLayout(QBoxLayout::LeftToRight, &bar)) {
        add_buttons();
        add_boxes();
        layout_->setSizeConstraint(QLayout::SetNoConstraint);
        layout_->addWidget(controls_);
        layout_->addWidget(new Scrubber(playhead, selection), 1);

        connect(&playhead, &Playhead::runners_changed, &bar, [this] { list_choices(); });
        connect(&selection, &Selection::changed, &bar, [this] { color_loops(); });
        connect(&playhead, &Playhead::pace_changed, &bar, [this] { show_pace(); });
        connect(&playhead, &Playhead::playing_changed, &bar, [this] { show_playing(); });
        connect(&playhead, &Playhead::changed, &bar, [this] { show_thread(); });
        list_choices();
        show_pace();
        show_playing();
    }

    void arrange() {
        const int wanted = usual_controls_width + (threads_->isHidden() ? 0 : 100);
        const bool is_stacked = bar_.width() < wanted + narrowest_timeline;
        layout_->setDirection(is_stacked ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
        layout_->setContentsMargins(metrics::padding, 1, metrics::padding, is_stacked ? 6 : 1);
        layout_->setSpacing(is_stacked ? 0 : metrics::padding);
        repeat_->setVisible(bar_.width() >= wanted);
        bar_.updateGeometry();
    }

    void color_loops() {
        for (int row = 1; row < units_->count(); row++) {
            const QPoint unit = units_->itemData(row).toPoint();
            const Playback& playback = *runners_[unit.x()].playback;
            const FuncId func = played_loop_name(playback, {unit.y()}).func;
            units_->setItemIcon(
                row, swatch_icon(played_func_color(selection_.roster(), playback, func), bar_.devicePixelRatioF()));
        }
    }

private:
    QToolButton* add_button(const QString& icon_name, const QString& name, const QString& keys,
                            const std::function<void()>& act) {
        QToolButton* button = make_icon_button(icon_name, name);
        button->setToolTip(keys.isEmpty() ? name : QString("%1 (%2)").arg(name, keys));
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, &bar_, act);
        row_->addWidget(button);
        return button;
    }

    void add_step_button(const QString& icon_name, const QString& name, const QString& keys,
                         void (Playhead::*step)(int), int count) {
        add_button(icon_name, name, keys, [this, step, count] { (playhead_.*step)(count); })->setAutoRepeat(true);
    }

    void add_buttons() {
        row_->setContentsMargins({});
        row_->setSpacing(2);
        add_button("skip-start-fill", "To the start", "Home", [this] { playhead_.to_start(); });
        add_step_button("chevron-double-left", "Back by a loop", "Shift+Left", &Playhead::step_loop, -1);
        add_step_button("chevron-left", "Step back", "Left", &Playhead::step, -1);

        play_->setProperty("role", "primary");
        play_->setStyleSheet("padding: 0; min-height: 30px;");
        play_->setFixedWidth(40);
        play_->setIconSize({20, 20});
        play_->setFocusPolicy(Qt::TabFocus);
        connect(play_, &QPushButton::clicked, &playhead_, &Playhead::play_or_pause);
        row_->addWidget(play_);

        add_step_button("chevron-right", "Step forward", "Right", &Playhead::step, 1);
        add_step_button("chevron-double-right", "Forward by a loop", "Shift+Right", &Playhead::step_loop, 1);
        add_button("skip-end-fill", "To the end", "End", [this] { playhead_.to_end(); });
    }

    void add_boxes() {
        for (SnugBox* box : {units_, speeds_, threads_}) {
            row_->addSpacing(6);
            row_->addWidget(box);
        }
        connect(units_, &QComboBox::activated, &bar_, [this] {
            const QPoint unit = units_->currentData().toPoint();
            playhead_.set_step_unit({unit.x(), {unit.y()}});
        });
        connect(speeds_, &QComboBox::activated, &bar_, [this] { playhead_.set_speed(speeds_->currentData().toInt()); });
        connect(threads_, &QComboBox::activated, &bar_, [this] { playhead_.follow(threads_->currentData().toInt()); });
        row_->addSpacing(2);
        repeat_ = add_button("arrow-repeat", "Repeat", {}, [this] { playhead_.set_repeats(!playhead_.repeats()); });
        repeat_->setCheckable(true);
        row_->addStretch();
    }

    void list_choices() {
        runners_ = playhead_.state().runners;
        controls_->setEnabled(!runners_.empty());
        units_->clear();
        units_->add_choice("A point or vector", step_unit_value({}), "Step: point");
        units_->setItemIcon(0, icon("dot"));
        for (int runner = 0; runner < std::ssize(runners_); runner++) {
            list_loops(runner);
        }
        color_loops();
        list_threads();
        arrange();
    }

    void list_loops(int number) {
        const Playback& playback = *runners_[number].playback;
        const QString title = runners_.size() > 1 ? runners_[number].title + ":  " : "";
        for (const LoopActivity& loop : playback.replay->loops()) {
            const PlayedLoopName name = played_loop_name(playback, loop.loop);
            const QString text =
                QString("%1 %2 ×%3  of %4").arg(name.kind, name.var, format_count(loop.most_trips), name.stage);
            units_->add_choice(title + QString(3 * loop.depth, ' ') + text, step_unit_value({number, loop.loop}),
                               QString("Step: %1.%2").arg(name.stage, name.var));
        }
    }

    void list_threads() {
        threads_->clear();
        const bool has_threads = !runners_.empty() && runners_[0].playback->replay->most_threads() > 1;
        threads_->setVisible(has_threads);
        if (!has_threads) {
            return;
        }
        const Trace& trace = runners_[0].playback->replay->trace();
        const auto threads = threads_to_follow(trace);
        // The caller of a kernel may store nothing itself.
        const bool skips_caller =
            threads.size() > 1 && std::next(threads.begin())->first.first == Trace::Thread::Kind::Gpu;
        for (const auto& [who, index] : threads) {
            if (index > 0 || !skips_caller) {
                const QString kind = who.first == Trace::Thread::Kind::Async ? "Async %1" : "Thread %1";
                threads_->add_choice(kind.arg(who.second), index);
            }
        }
        shown_thread_ = -1;
        show_thread();
    }

    void show_thread() {
        const PlayState& state = playhead_.state();
        if (threads_->count() == 0 || std::exchange(shown_thread_, state.thread) == state.thread) {
            return;
        }
        const Trace& trace = runners_[0].playback->replay->trace();
        const Trace::Thread& thread = trace.threads[state.thread < std::ssize(trace.threads) ? state.thread : 0];
        const int row = threads_->findData(threads_to_follow(trace).at({thread.kind, thread.number}));
        threads_->show_choice(threads_->itemData(std::max(row, 0)));
    }

    void show_pace() {
        units_->show_choice(step_unit_value(playhead_.step_unit()));
        speeds_->clear();
        for (const int speed : playhead_.speeds()) {
            speeds_->add_choice(format_count(speed) + " per s", speed);
        }
        speeds_->show_choice(playhead_.speed());
        repeat_->setChecked(playhead_.repeats());
    }

    void show_playing() {
        const bool is_playing = playhead_.is_playing();
        play_->setIcon(icon(is_playing ? "pause-fill" : "play-fill", &Theme::on_accent));
        play_->setAccessibleName(is_playing ? "Pause" : "Play");
        play_->setToolTip(play_->accessibleName() + " (Space)");
    }

    Transport& bar_;
    Playhead& playhead_;
    Selection& selection_;
    /// Those that the boxes list. Others may hear of new runners first, and change the selection or the tick.
    std::vector<Runner> runners_;
    QBoxLayout* layout_;
    QWidget* controls_ = new QWidget;
    QBoxLayout* row_ = new QHBoxLayout(controls_);
    QPushButton* play_ = new QPushButton;
    SnugBox* units_ = new SnugBox("Step by", "What one step goes by: a store, or a turn of a loop");
    SnugBox* speeds_ = new SnugBox("Speed", "Ticks a second. In one tick, each thread stores a point or a vector");
    SnugBox* threads_ = new SnugBox("Followed thread", "The thread that the steps and the nest follow");
    QToolButton* repeat_ = nullptr;
    int32_t shown_thread_ = -1;
};

Transport::Transport(Playhead& playhead, Selection& selection) {
    parts_ = std::make_unique<Parts>(*this, playhead, selection);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

Transport::~Transport() = default;

void Transport::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange && parts_) {
        parts_->color_loops();
    }
    QWidget::changeEvent(event);
}

void Transport::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(0, 0, width(), 1, theme().line);
}

void Transport::resizeEvent(QResizeEvent*) {
    parts_->arrange();
}

} // namespace lw
