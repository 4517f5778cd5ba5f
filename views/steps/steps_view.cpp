#include "views/steps/steps_view.h"

#include "views/common/panes/actions.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/theme.h"
#include "views/steps/picture/step_canvas.h"
#include "views/steps/step_slider.h"
#include "views/steps/story_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace lw {
namespace {

/// Long enough for the change to play and the sentence to be read.
constexpr std::chrono::milliseconds step_dwell{3200};

} // namespace

StepsView::StepsView(Selection& selection)
    : slider_(new StepSlider(selection)), story_(new StoryPanel), canvas_(new StepCanvas(selection)),
      back_(make_button("chevron-left", "Step back (Left)", -1)), play_(new QPushButton),
      forward_(make_button("chevron-right", "Step forward (Right)", 1)), position_(new QLabel) {
    play_->setProperty("role", "primary");
    play_->setStyleSheet("padding: 0; min-height: 30px;");
    play_->setFixedWidth(40);
    play_->setIconSize({20, 20});
    play_->setFocusPolicy(Qt::TabFocus);
    position_->setFont(ui_font(13, QFont::DemiBold));
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    position_->setMinimumWidth(64);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(metrics::padding, 4, metrics::padding, 3);
    bar->setSpacing(2);
    bar->addWidget(back_);
    bar->addWidget(play_);
    bar->addWidget(forward_);
    bar->addSpacing(metrics::gap);
    bar->addWidget(slider_, 1);
    bar->addWidget(position_);
    auto* body = new QHBoxLayout;
    body->addWidget(story_);
    body->addWidget(canvas_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->addLayout(body, 1);
    column->addLayout(bar);

    setFocusProxy(slider_);
    canvas_->setFocusPolicy(Qt::ClickFocus);
    canvas_->setFocusProxy(slider_);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    add_view_action(*this, "Play Through or Pause", {Qt::Key_Space}, [this] { play_or_pause(); });
    add_view_action(*this, "Show the Change Again", {Qt::Key_R}, [this] { canvas_->show_change_again(); });
    dwell_.setSingleShot(true);
    connect(&dwell_, &QTimer::timeout, this, &StepsView::play_on);
    connect(play_, &QPushButton::clicked, this, &StepsView::play_or_pause);
    connect(slider_, &QAbstractSlider::valueChanged, this, &StepsView::follow_slider);
    connect(slider_, &QAbstractSlider::actionTriggered, this, [this] { set_playing(false); });
    show_controls();
}

QToolButton* StepsView::make_button(const QString& icon_name, const QString& name, int by) {
    auto* button = new QToolButton;
    button->setIcon(icon(icon_name));
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, by] { go_to(step() + by); });
    return button;
}

const std::vector<ScheduleStep>& StepsView::steps() const {
    return slider_->steps();
}

int StepsView::step() const {
    return slider_->value();
}

void StepsView::set_steps(std::vector<ScheduleStep> steps, int current) {
    slider_->set_steps(std::move(steps), current);
    is_waiting_ = true;
    has_stepped_ = false;
    set_playing(false);
}

void StepsView::set_scene(std::shared_ptr<const StepScene> scene) {
    if (scene->step != step() || steps().empty()) {
        return;
    }
    scene_ = std::move(scene);
    is_waiting_ = false;
    const ScheduleStep& shown = steps()[step()];
    story_->set_story(step() == 0 ? QString() : QString::fromStdString(shown.stage + "." + shown.text), scene_->story);
    canvas_->set_scene(scene_, has_stepped_);
    if (step() == slider_->maximum()) {
        set_playing(false);
    } else if (is_playing_) {
        dwell_.start(step_dwell);
    }
}

void StepsView::clear() {
    set_steps({}, 0);
    scene_.reset();
    canvas_->set_scene(nullptr, false);
}

void StepsView::go_to(int step) {
    set_playing(false);
    slider_->setValue(step);
}

void StepsView::follow_slider() {
    is_waiting_ = true;
    has_stepped_ = true;
    show_controls();
    emit step_chosen(step());
}

void StepsView::play_or_pause() {
    set_playing(!is_playing_ && slider_->maximum() > 0);
    if (is_playing_) {
        play_on();
    }
}

void StepsView::play_on() {
    slider_->setValue(step() == slider_->maximum() ? 0 : step() + 1);
}

void StepsView::set_playing(bool playing) {
    is_playing_ = playing;
    dwell_.stop();
    show_controls();
}

void StepsView::show_controls() {
    back_->setEnabled(step() > 0);
    forward_->setEnabled(step() < slider_->maximum());
    play_->setEnabled(slider_->maximum() > 0);
    play_->setIcon(
        icon(is_playing_ ? "pause-fill" : "play-fill", play_->isEnabled() ? &Theme::on_accent : &Theme::edge));
    play_->setAccessibleName(is_playing_ ? "Pause" : "Play through");
    play_->setToolTip(play_->accessibleName() + " (Space)");
    position_->setText(slider_->maximum() == 0 ? "The text has no directives yet"
                                               : QString("%1 of %2").arg(step()).arg(slider_->maximum()));
}

void StepsView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(QRect(0, canvas_->geometry().bottom() + 1, width(), 1), theme().line);
}

void StepsView::resizeEvent(QResizeEvent*) {
    story_->setFixedWidth(std::clamp(width() * 35 / 100, std::min(260, width() / 2), 460));
}

void StepsView::hideEvent(QHideEvent*) {
    set_playing(false);
}

} // namespace lw
