#include "app/window/bars/top_bar.h"

#include "views/common/panes/pane.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenuBar>
#include <QPaintEvent>
#include <QPainter>
#include <QPushButton>

#include <algorithm>

namespace lw {
namespace {

constexpr int menu_row_height = 30;
constexpr int top_bar_height = 72;
constexpr int brand_width = 114;
constexpr int total_margin = 13;
constexpr int warning_sign_width = 18;

constexpr const char* total_tip = "The median of the timed runs, and half the distance between their quartiles";

QString warning_for(const MeasuredResult& result) {
    if (result.disturbance == Disturbance::OwnWork) {
        // Most first figures are taken while the window draws, and a warning for each would only flicker.
        return result.settled ? "rough" : "";
    }
    return result.disturbance == Disturbance::OtherPrograms ? "machine busy"
           : result.disturbance == Disturbance::CpuLimit    ? "CPU limit"
                                                            : "";
}

QString spread_of(const MeasuredResult& result) {
    if (result.disturbance == Disturbance::OwnWork && !result.settled) {
        return "rough";
    }
    return result.runs > 1 ? "±" + format_heat(result.spread) : QString();
}

QString rate_of(const MeasuredResult& result) {
    if (result.outputs.empty() || result.run_ms <= 0) {
        return {};
    }
    const double millions = static_cast<double>(result.outputs.front().array->count()) / result.run_ms / 1e3;
    return millions < 999.5 ? format_significant(millions) + " M points/s"
                            : format_significant(millions / 1e3) + " G points/s";
}

QToolButton* button_for(QAction* action) {
    auto* button = new QToolButton;
    action->setToolTip(QString("%1 (%2)").arg(action->iconText().remove("…"), action->shortcut().toString()));
    button->setDefaultAction(action);
    button->setIconSize({metrics::icon, metrics::icon});
    button->setFixedSize(metrics::control, metrics::control);
    button->setFocusPolicy(Qt::NoFocus);
    return button;
}

QLabel* caption(const QString& text) {
    auto* label = new QLabel(text);
    label->setProperty("role", "muted");
    label->setContentsMargins(metrics::gap, 0, 0, 0);
    return label;
}

QWidget* tool_row(int spacing, std::initializer_list<QWidget*> widgets = {}) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        layout->addWidget(widget);
    }
    return row;
}

} // namespace

/// As wide as it is asked to be, unless its controls need more or the window has less.
class TopBar::Controls : public QWidget {
public:
    void set_preferred_width(int width) {
        preferred_width_ = width;
        updateGeometry();
    }
    QSize sizeHint() const override { return QWidget::sizeHint().expandedTo({preferred_width_, 0}); }

private:
    int preferred_width_ = 0;
};

TotalTime::TotalTime(LiveLink& link) {
    setAccessibleName("Total time");
    setMinimumSize(148, metrics::control);
    forget();
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &TotalTime::dim);
    connect(&link, &LiveLink::submitted, this, [this] { patience_.start(stale_after); });
    connect(&link, &LiveLink::failed, this, &TotalTime::dim);
    connect(&link, &LiveLink::not_run, this, [this] { forget("Not run on this machine"); });
    connect(&link, &LiveLink::measured, this, [this](const auto& result) { show_time(*result); });
}

void TotalTime::forget(const QString& why) {
    run_ms_ = 0;
    why_none_ = why;
    warning_.clear();
    setToolTip(total_tip);
    setAccessibleDescription(why);
    updateGeometry();
    update();
}

void TotalTime::set_brief(bool brief) {
    is_brief_ = brief;
    updateGeometry();
}

QSize TotalTime::sizeHint() const {
    const int brief_width = std::max(minimumWidth(), run_ms_ > 0 ? 0 : fontMetrics().horizontalAdvance(why_none_) + 26);
    // Room for the longest figures, so that the mark beside them stays where it is.
    return {is_brief_ ? std::max(brief_width, width_with_warning()) : 356, metrics::control};
}

int TotalTime::width_with_warning() const {
    return warning_.isEmpty() ? 0
                              : minimumWidth() + warning_sign_width +
                                    QFontMetrics(ui_font(12)).horizontalAdvance(warning_) + total_margin;
}

void TotalTime::dim() {
    stale_ = true;
    update();
}

void TotalTime::show_time(const MeasuredResult& result) {
    patience_.stop();
    stale_ = false;
    run_ms_ = result.run_ms;
    spread_ = spread_of(result);
    warning_ = warning_for(result);
    details_ = "best " + format_time(result.best_ms) + "  ·  " + rate_of(result);
    setAccessibleDescription(format_time(run_ms_) + ' ' + spread_ + (warning_.isEmpty() ? "" : ", " + warning_));
    setToolTip(result.disturbance == Disturbance::None
                   ? QString(total_tip)
                   : QString("%1.\nThis time is rough: %2.").arg(total_tip, cause_of(result.disturbance)));
    updateGeometry();
    update();
}

void TotalTime::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    int x = total_margin;
    const auto write = [&](const QString& text, const QFont& font, const QColor& color, int gap) {
        painter.setFont(font);
        painter.setPen(color);
        const int width = painter.fontMetrics().horizontalAdvance(text);
        if (x + width <= this->width()) {
            painter.drawText(x, height() / 2 + 8, text);
        }
        x += width + gap;
    };
    if (run_ms_ <= 0) {
        painter.setPen(theme().faint);
        painter.drawText(rect().adjusted(x, 0, 0, 0), Qt::AlignVCenter, why_none_);
        return;
    }
    painter.setOpacity(stale_ ? 0.45 : 1);
    const Quantity time = time_quantity(run_ms_);
    write(time.figure, ui_font(22, QFont::DemiBold), theme().text, 5);
    write(time.unit, ui_font(13), theme().muted, 8);
    if (warning_.isEmpty()) {
        write(spread_, ui_font(12), theme().faint, 20);
        write(details_, ui_font(12), theme().faint, 0);
        return;
    }
    write(spread_, ui_font(12), theme().faint, 10);
    paint_icon(painter, QRect(x, height() / 2 - 3, 12, 12), "exclamation-triangle", theme().warn);
    x += warning_sign_width;
    write(warning_, ui_font(12), theme().warn, 0);
}

TopBar::TopBar(LiveLink& link, DeviceFinder& devices)
    : menus_(new QMenuBar), target_(new TargetBox(devices)), size_(new SizeBox), total_(new TotalTime(link)),
      mark_(new ResultMark(link)), badge_(new DeviceBadge(link)), controls_(new Controls), buttons_(tool_row(0)),
      sizing_(tool_row(metrics::gap, {caption("Size"), size_})), times_(tool_row(0, {total_})),
      timing_end_(tool_row(4)), playing_(tool_row(metrics::gap, {caption("Size")})), playing_end_(tool_row(6)),
      learning_end_(tool_row(6)), tools_(new QHBoxLayout) {
    setFixedHeight(top_bar_height);
    menus_->setFixedHeight(metrics::control);
    auto* menu_row = new QHBoxLayout;
    menu_row->setContentsMargins(0, 0, 0, 4);
    menu_row->addSpacing(brand_width);
    menu_row->addWidget(menus_);
    menu_row->addStretch(1);

    auto* controls = new QHBoxLayout(controls_);
    controls->setContentsMargins(4, 0, metrics::gap, 0);
    controls->setSpacing(metrics::gap);
    for (QWidget* widget : std::initializer_list<QWidget*>{buttons_, caption("Target"), target_, sizing_, playing_}) {
        controls->addWidget(widget);
    }
    controls->addStretch(1);
    tools_->setContentsMargins(0, 0, metrics::gap, 3);
    tools_->addWidget(controls_);
    tools_->addWidget(times_);
    tools_->addWidget(mark_);
    tools_->addSpacing(metrics::gap);
    tools_->addWidget(badge_);
    tools_->addStretch(1);
    for (QWidget* row : {timing_end_, playing_end_, learning_end_}) {
        row->layout()->setContentsMargins(0, 0, 6, 0);
        tools_->addWidget(row);
    }

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(menu_row);
    layout->addLayout(tools_);
    show_parts();

    connect(&link, &LiveLink::lowered, this,
            [this](const auto& result) { size_->set_outputs(result->parameters.outputs); });
    connect(&link, &LiveLink::not_run, badge_, &DeviceBadge::forget);
    connect(&link, &LiveLink::measured, this, [this](const auto& result) { target_->set_threads(result->threads); });
}

QMenu& TopBar::menu(const QString& title) const {
    const QList<QAction*> all = menus_->actions();
    return *(*std::ranges::find(all, title, &QAction::text))->menu();
}

void TopBar::add_pipeline_box(QWidget* box) {
    auto* controls = static_cast<QBoxLayout*>(controls_->layout());
    controls->insertWidget(controls->indexOf(buttons_) + 1, box);
}

void TopBar::add_button(QAction* action) {
    buttons_->layout()->addWidget(button_for(action));
}

void TopBar::add_end_button(QAction* action) {
    tools_->addWidget(button_for(action));
}

void TopBar::add_end_widget(QWidget* widget) {
    timing_end_->layout()->addWidget(widget);
}

void TopBar::add_beside_total(QWidget* widget) {
    times_->layout()->addWidget(widget);
    times_->layout()->setContentsMargins(0, 0, metrics::padding, 0);
}

void TopBar::set_lesson_bar(QWidget* bar) {
    lesson_bar_ = bar;
    static_cast<QBoxLayout*>(controls_->layout())->insertWidget(0, bar);
    bar->installEventFilter(this);
    show_parts();
}

void TopBar::add_playback_control(QWidget* control) {
    playing_->layout()->addWidget(control);
}

void TopBar::add_playback_end_widget(QWidget* widget) {
    playing_end_->layout()->addWidget(widget);
}

void TopBar::add_learning_end_widget(QWidget* widget) {
    learning_end_->layout()->addWidget(widget);
}

void TopBar::set_purpose(Purpose purpose) {
    purpose_ = purpose;
    show_parts();
}

void TopBar::show_parts() {
    const bool has_lesson = lesson_bar_ && lesson_bar_->isVisibleTo(this);
    buttons_->setVisible(!has_lesson);
    const bool is_timing = purpose_ == Purpose::Timing;
    const std::initializer_list<std::pair<QWidget*, bool>> rows{
        {sizing_, is_timing},   {times_, is_timing},         {timing_end_, is_timing},
        {playing_, !is_timing}, {learning_end_, !is_timing}, {playing_end_, purpose_ == Purpose::Playing}};
    // Some go before the others come, or the window would grow to hold them all.
    for (const bool visible : {false, true}) {
        for (const auto& [row, is_wanted] : rows) {
            if (is_wanted == visible) {
                row->setVisible(visible);
            }
        }
    }
}

bool TopBar::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent) {
        show_parts();
    }
    return false;
}

void TopBar::add_offer(QAction* action) {
    tools_->insertSpacing(tools_->indexOf(badge_) + 1, metrics::gap);
    QPushButton* button = make_action_button(action, this);
    button->setFocusPolicy(Qt::NoFocus);
    button->setProperty("role", "primary");
    tools_->insertWidget(tools_->indexOf(badge_) + 2, button);
}

void TopBar::forget_results() {
    total_->forget();
    badge_->forget();
}

void TopBar::set_title(const QString& title) {
    title_ = title;
    update();
}

void TopBar::align_total(int x) {
    controls_->set_preferred_width(x);
}

void TopBar::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(0, height() - 1, width(), 1, theme().line);
    // Mostly it is only the ground for a figure that has changed.
    if (event->rect().top() > menu_row_height) {
        return;
    }
    QIcon(":/icons/loopwright.svg").paint(&painter, QRect(9, 8, 18, 18));
    painter.setFont(ui_font(12, QFont::DemiBold));
    painter.setPen(theme().text);
    painter.drawText(QRect(34, 2, brand_width, menu_row_height), Qt::AlignVCenter, "Loopwright");

    const int margin = menus_->geometry().right() + 16;
    const QRect room(margin, 2, width() - 2 * margin, menu_row_height);
    painter.setFont(ui_font());
    painter.setPen(theme().faint);
    painter.drawText(room, Qt::AlignCenter, painter.fontMetrics().elidedText(title_, Qt::ElideLeft, room.width()));
}

} // namespace lw
