#include "app/window/target/target_editor.h"

#include "app/window/target/device_sheet.h"
#include "app/window/target/feature_list.h"
#include "app/window/target/option_form.h"
#include "app/window/target/target_field.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace lw {
namespace {

constexpr QSize editor_size(920, 670);
constexpr int column_gap = 24;

void add_section(QBoxLayout& column, const QString& title, QWidget* content, int stretch) {
    auto* heading = new QLabel(title);
    heading->setProperty("role", "heading");
    heading->setBuddy(content);
    column.addWidget(heading);
    column.addWidget(content, stretch);
}

/// Makes Vulkan run the kernels, whichever branch of the file the target takes.
std::optional<std::string> choose_device(Target& target, const std::string& device) {
    std::optional<std::string> fault;
    if (!target.runs_on_vulkan()) {
        fault = target.device.kind.empty() ? set_kind(target, "vulkan") : set_option(target, "run-on", "vulkan");
    }
    return fault ? fault : set_option(target, "device", device);
}

} // namespace

TargetEditor::TargetEditor(const std::string& target, DeviceFinder& devices, QWidget* parent)
    : QDialog(parent), target_(host_target()), field_(new TargetField), host_(new OptionForm(DeviceType::Cpu)),
      device_(new OptionForm(DeviceType::Gpu)), sheet_(new DeviceSheet(devices)), features_(new FeatureList),
      help_(new QLabel), accept_(new QPushButton("&Use This Target")) {
    setWindowTitle("Target");
    arrange();
    connect_parts();
    field_->set_text(target);
    field_->line().setWhatsThis("Type a target here, or set it below. The same text works after --target.");
    take_typed_text();
    show_in_controls();
    field_->setFocus();
    resize(editor_size);
}

void TargetEditor::arrange() {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 14);
    layout->setSpacing(4);
    layout->addWidget(field_);
    auto* columns = new QHBoxLayout;
    columns->setSpacing(column_gap);
    layout->addLayout(columns, 1);
    const auto add_column = [&](int stretch) -> QBoxLayout& {
        auto* column = new QVBoxLayout;
        column->setSpacing(metrics::gap);
        columns->addLayout(column, stretch);
        return *column;
    };
    add_section(add_column(33), "&Host", host_, 1);
    QBoxLayout& middle = add_column(31);
    add_section(middle, "&Device", device_, 0);
    middle.addSpacing(metrics::gap);
    add_section(middle, "&Vulkan devices here", sheet_, 1);
    add_section(add_column(22), "&Features", features_, 1);

    help_->setObjectName("Help");
    help_->setProperty("role", "muted");
    help_->setTextFormat(Qt::PlainText);
    help_->setWordWrap(true);
    help_->setFixedHeight(34);
    help_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* cancel = new QPushButton("Cancel");
    cancel->setAutoDefault(false);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    auto* foot = new QHBoxLayout;
    layout->addSpacing(4);
    layout->addLayout(foot);
    foot->addWidget(help_, 1);
    foot->addSpacing(column_gap);
    foot->addWidget(cancel);
    foot->addWidget(accept_);
    accept_->setDefault(true);
}

void TargetEditor::connect_parts() {
    connect(accept_, &QPushButton::clicked, this, &QDialog::accept);
    connect(field_, &TargetField::edited, this, &TargetEditor::take_typed_text);
    for (OptionForm* form : {host_, device_}) {
        connect(form, &OptionForm::kind_chosen, this,
                [this](const std::string& kind) { apply([&](Target& target) { return set_kind(target, kind); }); });
        connect(form, &OptionForm::option_edited, this, [this](const std::string& name, const std::string& text) {
            apply([&](Target& target) { return set_option(target, name, text); }, name);
        });
    }
    connect(sheet_, &DeviceSheet::chosen, this, [this](const std::string& device) {
        apply([&](Target& target) { return choose_device(target, device); });
    });
    connect(features_, &FeatureList::toggled, this, [this](const std::string& feature, bool present) {
        apply([&](Target& target) { return set_feature(target, feature, present); });
    });
    connect(features_, &FeatureList::help_changed, this, &TargetEditor::show_help);
    connect(qApp, &QApplication::focusChanged, help_, [this] { show_help(); });
}

TargetEditor::~TargetEditor() {
    // The focus moves once more as the controls go.
    disconnect(qApp, nullptr, help_, nullptr);
}

std::string TargetEditor::target() const {
    return field_->facts().text;
}

void TargetEditor::take_typed_text() {
    typed_option_.clear();
    const std::optional<Target>& typed = field_->facts().target;
    accept_->setEnabled(typed.has_value());
    if (typed) {
        target_ = *typed;
        show_in_controls();
    }
}

void TargetEditor::apply(const Change& change, const std::string& option) {
    if (std::exchange(typed_option_, option) != option || option.empty()) {
        before_typing_ = target_;
    }
    target_ = before_typing_;
    const std::optional<std::string> fault = change(target_);
    field_->set_text(short_string(target_));
    show_in_controls(option);
    auto* typed_in = option.empty() ? nullptr : findChild<QLineEdit*>(QString::fromStdString(option));
    if (typed_in) {
        mark_invalid(*typed_in, fault.has_value());
    }
    if (fault) {
        field_->show_fault(as_sentence(*fault));
    }
    // Any other control has gone back to what it was.
    accept_->setEnabled(field_->facts().target && !(fault && typed_in));
    show_help();
}

void TargetEditor::show_in_controls(const std::string& being_typed) {
    host_->show_target(target_, being_typed);
    device_->show_target(target_, being_typed);
    sheet_->show_target(target_);
    features_->show_target(target_);
}

void TargetEditor::show_help() {
    help_->setText(focusWidget() ? focusWidget()->whatsThis() : "");
}

} // namespace lw
