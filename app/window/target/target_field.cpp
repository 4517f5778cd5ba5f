#include "app/window/target/target_field.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QPainter>
#include <QStyle>

namespace lw {
namespace {

constexpr int verdict_height = 36;

} // namespace

void mark_invalid(QWidget& field, bool invalid) {
    field.setProperty("invalid", invalid);
    field.style()->unpolish(&field);
    field.style()->polish(&field);
}

TargetField::TargetField() : line_(new QLineEdit) {
    line_->setAccessibleName("Target string");
    line_->setFont(code_font());
    line_->setPlaceholderText("host-vulkan, or llvm -mcpu=haswell");
    setFocusProxy(line_);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, verdict_height);
    layout->addWidget(line_);
    connect(line_, &QLineEdit::textEdited, this, [this] {
        judge();
        emit edited();
    });
}

void TargetField::set_text(const std::string& text) {
    line_->setText(QString::fromStdString(text));
    judge();
}

void TargetField::judge() {
    const std::string text = line_->text().trimmed().toStdString();
    facts_ = text.empty() ? TargetFacts() : facts_of_target(text);
    mark_invalid(*line_, !text.empty() && !facts_.target);
    if (text.empty()) {
        say("info-circle", &Theme::muted, "A Halide target string, kinds with their options, or JSON.");
    } else if (!facts_.target) {
        show_fault(as_sentence(parse_target(text).error));
    } else if (!facts_.why_not_run.isEmpty()) {
        say("info-circle", &Theme::accent, facts_.why_not_run);
    } else {
        say("check-circle-fill", &Theme::good,
            facts_.has_stand_in() ? QString("The %1 schedule runs on Vulkan.").arg(facts_.api)
            : facts_.on_vulkan    ? "Kernels run on Vulkan, and the rest on this machine's processor."
                                  : "Runs on this machine's processor.");
    }
}

void TargetField::show_fault(const QString& fault) {
    say("x-circle-fill", &Theme::bad, fault);
}

void TargetField::say(const QString& icon_name, QColor Theme::* color, const QString& verdict) {
    icon_name_ = icon_name;
    color_ = color;
    verdict_ = verdict;
    line_->setAccessibleDescription(verdict);
    setToolTip(plain_tooltip(verdict));
    update();
}

void TargetField::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const int top = height() - verdict_height + 6;
    paint_icon(painter, QRect(2, top + 1, 12, 12), icon_name_, theme().*color_);
    painter.setFont(ui_font(11));
    painter.setPen(color_ == &Theme::bad ? theme().bad : theme().muted);
    const int room = width() - 20;
    painter.drawText(QRect(20, top, room, height() - top), Qt::TextWordWrap,
                     painter.fontMetrics().elidedText(verdict_, Qt::ElideRight, 2 * room - 50));
}

} // namespace lw
