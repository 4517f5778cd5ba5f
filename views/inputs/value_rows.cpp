#include "views/inputs/value_rows.h"

#include "engine/live/array.h"
#include "engine/live/bindings/numbers.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QStyle>

namespace lw::inputs {
namespace {

constexpr const char* back_to_default = "Back to the value in the source";

QString spelt(Scalar value) {
    return QString::fromStdString(to_binding(value));
}

QString lack_of_value(const QString& name, const QString& stand_in) {
    return QString("‘%1’ has no value, estimate or default, so it is %2 until you set it.").arg(name, stand_in);
}

QLabel* make_end_label(Qt::Alignment side) {
    auto* label = new QLabel;
    label->setProperty("role", "faint");
    label->setAlignment(side | Qt::AlignVCenter);
    label->setMinimumWidth(28);
    return label;
}

void set_invalid(QLineEdit* field, bool invalid) {
    field->setProperty("invalid", invalid);
    field->style()->polish(field);
}

} // namespace

NumberRow::NumberRow(const QString& name)
    : Row(name, back_to_default), low_(make_end_label(Qt::AlignRight)), slider_(new QSlider(Qt::Horizontal)),
      high_(make_end_label(Qt::AlignLeft)), field_(new QLineEdit) {
    slider_->setAccessibleName(name);
    slider_->setFocusPolicy(Qt::StrongFocus);
    slider_->setMinimumWidth(48);
    slider_->installEventFilter(this);
    field_->setAccessibleName(name);
    field_->setFont(code_font());
    field_->setAlignment(Qt::AlignRight);
    field_->setFixedWidth(104);
    field_->installEventFilter(this);
    controls().addWidget(low_);
    controls().addWidget(slider_, 1);
    controls().addWidget(high_);
    controls().addWidget(field_);

    connect(slider_, &QSlider::valueChanged, this, [this](int position) {
        forget_typed();
        choose(spelt(scale_->value_at(position)));
    });
    connect(field_, &QLineEdit::editingFinished, this, &NumberRow::take_typed);
    connect(this, &Row::chosen, this, &NumberRow::forget_typed);
}

void NumberRow::set(const NumberSetting& setting, const QString& type, Source source) {
    if (slider_->isSliderDown()) {
        return;
    }
    set_type(type);
    const bool is_another =
        !scale_ || setting.unbound != setting_.unbound || setting.min != setting_.min || setting.max != setting_.max;
    if (is_another) {
        setting_ = setting;
        rescale();
        stop_ignoring_results();
    }
    follow(source == Source::Nowhere ? "" : spelt(setting.value),
           source == Source::Default ? spelt(setting.unbound) : "");
}

void NumberRow::rescale() {
    scale_.emplace(setting_);
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, scale_->last());
    slider_->setPageStep(std::max(1, scale_->last() / 10));
    low_->setText(spelt(scale_->value_at(0)).replace('-', "−"));
    high_->setText(spelt(scale_->value_at(scale_->last())).replace('-', "−"));
}

void NumberRow::show_value(const QString& value) {
    setting_.value = value.isEmpty() ? setting_.unbound : parse_scalar(setting_.unbound.type, value.toStdString());
    field_->setPlaceholderText(value.isEmpty() ? "not set: " + spelt(setting_.unbound) : QString());
    set_flag(value.isEmpty() ? lack_of_value(name(), spelt(setting_.unbound)) : QString());
    const bool is_off_scale =
        is_below(setting_.value, scale_->value_at(0)) || is_below(scale_->value_at(scale_->last()), setting_.value);
    if (is_off_scale || (setting_.value == setting_.unbound && !slider_->hasFocus())) {
        rescale();
    }
    const QSignalBlocker quiet(slider_);
    slider_->setValue(scale_->position_of(setting_.value));
    if (!field_->isModified() && field_->text() != value) {
        field_->setText(value);
        field_->setCursorPosition(0);
    }
}

void NumberRow::take_typed() {
    if (!field_->isModified()) {
        return;
    }
    try {
        const Scalar value = setting_.read(field_->text().trimmed().replace("−", "-").toStdString());
        forget_typed();
        choose(spelt(value));
    } catch (const DataError& error) {
        set_invalid(field_, true);
        show_problem(error.what());
    }
}

void NumberRow::forget_typed() {
    if (field_->isModified()) {
        field_->setText(flag().isEmpty() ? spelt(setting_.value) : QString());
        set_invalid(field_, false);
        show_problem({});
    }
}

bool NumberRow::eventFilter(QObject* watched, QEvent* event) {
    // A wheel that scrolls the pane must not change each value that passes under it.
    if (watched == slider_ && event->type() == QEvent::Wheel && !slider_->hasFocus()) {
        event->ignore();
        return true;
    }
    if (watched == field_ && event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Escape) {
            forget_typed();
        } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
            slider_->triggerAction(key == Qt::Key_Up ? QSlider::SliderSingleStepAdd : QSlider::SliderSingleStepSub);
            return true;
        }
    }
    return false;
}

SwitchRow::SwitchRow(const QString& name) : Row(name, back_to_default), box_(new QCheckBox) {
    set_type("bool");
    box_->setAccessibleName(name);
    box_->setFont(code_font());
    box_->setFixedHeight(metrics::control);
    controls().addWidget(box_, 1);
    connect(box_, &QCheckBox::clicked, this, [this](bool on) { choose(on ? "true" : "false"); });
}

void SwitchRow::set(bool value, bool unbound, Source source) {
    const auto word = [](bool on) { return QString(on ? "true" : "false"); };
    stand_in_ = unbound;
    follow(source == Source::Nowhere ? "" : word(value), source == Source::Default ? word(unbound) : "");
}

void SwitchRow::show_value(const QString& value) {
    const QString shown = !value.isEmpty() ? value : stand_in_ ? "true" : "false";
    box_->setChecked(shown == "true");
    box_->setText(value.isEmpty() ? "not set: " + shown : value);
    set_flag(value.isEmpty() ? lack_of_value(name(), shown) : QString());
}

ChoiceRow::ChoiceRow(const QString& name) : Row(name, back_to_default), box_(new QComboBox) {
    box_->setAccessibleName(name);
    box_->setFont(code_font());
    box_->setFocusPolicy(Qt::StrongFocus);
    box_->setPlaceholderText("Choose…");
    box_->setMaxVisibleItems(20);
    box_->installEventFilter(this);
    controls().addWidget(box_, 1);
    connect(box_, &QComboBox::textActivated, this, &ChoiceRow::choose);
}

void ChoiceRow::set(const QString& value, const QString& unbound, const QStringList& choices, const QString& type) {
    set_type(type);
    if (choices != choices_) {
        choices_ = choices;
        box_->clear();
        box_->addItems(choices);
    }
    follow(value, unbound);
}

void ChoiceRow::show_value(const QString& value) {
    // A binding from the command line need not be among the choices.
    const bool is_other = !value.isEmpty() && !choices_.contains(value);
    box_->removeItem(static_cast<int>(choices_.size()));
    if (is_other) {
        box_->addItem(value);
    }
    box_->setCurrentIndex(box_->findText(value));
    set_flag(value.isEmpty() ? QString("The source leaves ‘%1’ to its build.").arg(name()) : QString());
}

bool ChoiceRow::eventFilter(QObject*, QEvent* event) {
    const bool is_passing_wheel = event->type() == QEvent::Wheel && !box_->hasFocus();
    if (is_passing_wheel) {
        event->ignore();
    }
    return is_passing_wheel;
}

TextRow::TextRow(const QString& name) : Row(name, back_to_default), field_(new QLineEdit) {
    set_type("param");
    field_->setAccessibleName(name);
    field_->setFont(code_font());
    controls().addWidget(field_, 1);
    connect(field_, &QLineEdit::editingFinished, this, [this] {
        if (field_->isModified()) {
            field_->setModified(false);
            choose(field_->text().isEmpty() ? field_->placeholderText() : field_->text());
        }
    });
}

void TextRow::set(const QString& value, const QString& unbound) {
    field_->setPlaceholderText(unbound);
    follow(value, unbound);
}

void TextRow::show_value(const QString& value) {
    if (!field_->isModified() && field_->text() != value) {
        field_->setText(value);
    }
}

} // namespace lw::inputs
