#include "app/window/target/option_form.h"

#include "app/window/target/target_field.h"
#include "views/common/text/format.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLabel>
#include <QScrollArea>
#include <QStringListModel>

namespace lw {
namespace {

QString words(std::string_view text) {
    return QString::fromUtf8(text);
}

QString default_text(const TargetOption& option) {
    const QString text = words(to_string(option.default_value));
    const auto* number = std::get_if<int64_t>(&option.default_value);
    if (number && (*number < option.least || *number > option.most)) {
        return "automatic";
    }
    return text.isEmpty() ? "not set" : text;
}

QString help_for(const TargetOption& option) {
    const QString permitted = option.type == OptionType::Flag ? "" : as_sentence(permitted_values(option));
    return QString("%1: %2 %3 Default: %4.")
        .arg(words(option.name), as_sentence(std::string(option.help)), permitted, default_text(option))
        .simplified();
}

/// Completes the last entry of a list such as `+avx2,-fm`, and keeps its sign.
class EntryCompleter : public QCompleter {
public:
    explicit EntryCompleter(QLineEdit* field) : QCompleter(field), field_(field) {
        setModel(new QStringListModel(this));
    }

    QStringList splitPath(const QString& path) const override { return {path.mid(start_of_entry(path))}; }
    QString pathFromIndex(const QModelIndex& index) const override {
        return field_->text().first(start_of_entry(field_->text())) + index.data().toString();
    }

private:
    static qsizetype start_of_entry(const QString& text) {
        const qsizetype start = text.lastIndexOf(',') + 1;
        return start + (text.mid(start).startsWith('+') || text.mid(start).startsWith('-') ? 1 : 0);
    }

    QLineEdit* field_;
};

void show_in_field(QLineEdit& field, const TargetOption& option, const Target& target) {
    const OptionValue value = option_value(target, option.name);
    field.setText(value == option.default_value ? "" : words(to_string(value)));
    mark_invalid(field, false);
    QStringList choices;
    for (const std::string& choice : option_choices(target, option.name)) {
        choices << words(choice);
    }
    static_cast<QStringListModel*>(field.completer()->model())->setStringList(choices);
}

} // namespace

OptionForm::OptionForm(DeviceType type) : type_(type), kinds_(new QComboBox), scroll_(new QScrollArea) {
    kinds_->setObjectName(type == DeviceType::Cpu ? "Host kind" : "Device kind");
    kinds_->setAccessibleName(kinds_->objectName());
    if (type == DeviceType::Gpu) {
        kinds_->addItem("none", QString());
    }
    for (const TargetKind& kind : target_kinds()) {
        if (kind.device_type == type) {
            kinds_->addItem(words(kind.name), words(kind.name));
            kinds_->setItemData(kinds_->count() - 1, as_sentence(std::string(kind.help)), Qt::ToolTipRole);
        }
    }
    setFocusProxy(kinds_);
    scroll_->setWidgetResizable(true);
    scroll_->setFocusPolicy(Qt::NoFocus);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(metrics::gap);
    layout->addWidget(kinds_);
    layout->addWidget(scroll_, 1);
    connect(kinds_, &QComboBox::activated, this,
            [this] { emit kind_chosen(kinds_->currentData().toString().toStdString()); });
}

void OptionForm::build_controls(const TargetKind* kind) {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(0, 0, 0, 0);
    form->setHorizontalSpacing(metrics::gap);
    form->setVerticalSpacing(4);
    controls_.clear();
    for (const TargetOption& option : kind ? std::span(kind->options) : std::span<const TargetOption>()) {
        QWidget* control = make_control(option);
        control->setObjectName(words(option.name));
        control->setAccessibleName(words(option.name));
        control->setWhatsThis(help_for(option));
        control->setToolTip(plain_tooltip(control->whatsThis()));
        auto* label = new QLabel(words(option.name));
        label->setProperty("role", "muted");
        label->setToolTip(control->toolTip());
        label->setMinimumHeight(option.type == OptionType::Flag ? 0 : metrics::control);
        form->addRow(label, control);
        controls_.emplace_back(&option, control);
    }
    scroll_->setWidget(page);
    page->setAutoFillBackground(false);
    scroll_->viewport()->setAutoFillBackground(false);
    if (type_ == DeviceType::Gpu) {
        scroll_->setFixedHeight(page->sizeHint().height());
    }
    QWidget* previous = kinds_;
    for (const auto& [option, control] : controls_) {
        setTabOrder(std::exchange(previous, control), control);
    }
    kinds_->setWhatsThis(kind ? words(kind->name) + ": " + as_sentence(std::string(kind->help))
                              : "Without a device, a file takes its CPU branch.");
}

QWidget* OptionForm::make_control(const TargetOption& option) {
    const auto edit = [this, &option](const QString& text) {
        emit option_edited(std::string(option.name), text.trimmed().toStdString());
    };
    if (option.type == OptionType::Flag) {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this, [edit](bool checked) { edit(checked ? "true" : "false"); });
        return box;
    }
    if (option.type == OptionType::Choice) {
        auto* box = new QComboBox;
        box->addItem(default_text(option), words(to_string(option.default_value)));
        for (const std::string_view choice : option.choices) {
            if (box->findData(words(choice)) < 0) {
                box->addItem(words(choice), words(choice));
            }
        }
        connect(box, &QComboBox::activated, this, [edit, box] { edit(box->currentData().toString()); });
        return box;
    }
    auto* field = new QLineEdit;
    field->setPlaceholderText(default_text(option));
    field->setCompleter(new EntryCompleter(field));
    connect(field, &QLineEdit::textEdited, this, edit);
    connect(field->completer(), qOverload<const QString&>(&QCompleter::highlighted), this, edit);
    connect(field->completer(), qOverload<const QString&>(&QCompleter::activated), this, edit);
    return field;
}

void OptionForm::show_target(const Target& target, std::string_view being_typed) {
    const std::string& kind = type_ == DeviceType::Cpu ? target.host.kind : target.device.kind;
    if (std::exchange(kind_, kind) != kind) {
        build_controls(find_kind(kind));
    }
    kinds_->setCurrentIndex(std::max(kinds_->findData(words(kind)), 0));
    for (const auto& [option, control] : controls_) {
        const OptionValue value = option_value(target, option->name);
        if (auto* flag = qobject_cast<QCheckBox*>(control)) {
            flag->setChecked(std::get<bool>(value));
        } else if (auto* choice = qobject_cast<QComboBox*>(control)) {
            choice->setCurrentIndex(choice->findData(words(to_string(value))));
        } else if (option->name != being_typed) {
            show_in_field(*static_cast<QLineEdit*>(control), *option, target);
        }
    }
}

} // namespace lw
