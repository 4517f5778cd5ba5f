#include "views/inputs/data_maker.h"

#include "engine/live/bindings/made_inputs.h"
#include "engine/live/bindings/numbers.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/sentence.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QToolButton>

namespace lw::inputs {
namespace {

QLineEdit* make_maker_field(const QString& name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setFont(code_font());
    return field;
}

QString end_of_noise(Type type, bool is_high) {
    const Scalar end = type.is_float() ? Scalar::from_int(type, is_high ? 1 : 0)
                       : is_high       ? Scalar::highest(type)
                                       : Scalar::lowest(type);
    return QString::fromStdString(to_binding(end));
}

/// People part numbers with spaces, commas or tabs, and paste them with a real minus.
QString with_commas(QString text, const char* separators) {
    return text.replace("−", "-").split(QRegularExpression(separators), Qt::SkipEmptyParts).join(',');
}

QString text_or_placeholder(const QLineEdit& field) {
    return field.text().trimmed().isEmpty() ? field.placeholderText() : field.text().trimmed().replace("−", "-");
}

} // namespace

DataMaker::DataMaker(Parameters::Buffer buffer, QWidget* parent)
    : QDialog(parent), buffer_(std::move(buffer)), kinds_(new QButtonGroup(this)), form_(new QFormLayout),
      size_(make_maker_field("Size", "to fit what is read")),
      low_(make_maker_field("Lowest", end_of_noise(buffer_.type, false))),
      high_(make_maker_field("Highest", end_of_noise(buffer_.type, true))), range_(make_range()),
      values_(new QPlainTextEdit), hint_(new QLabel) {
    setWindowTitle("Make Data for " + QString::fromStdString(buffer_.name));
    values_->setAccessibleName("Values");
    values_->setFont(code_font());
    values_->setTabChangesFocus(true);
    values_->setLineWrapMode(QPlainTextEdit::NoWrap);
    values_->setFixedHeight(120);
    values_->setObjectName("Values");
    values_->setStyleSheet(
        QString("QPlainTextEdit { border: 1px solid %1; border-radius: 4px; }").arg(theme().edge.name()));
    form_->setSpacing(metrics::gap);
    form_->addRow("&Size", size_);
    form_->addRow("Range", range_);
    form_->addRow(values_);
    hint_->setTextFormat(Qt::PlainText);
    hint_->setProperty("role", "muted");
    hint_->setWordWrap(true);
    hint_->setFixedWidth(380);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &DataMaker::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(metrics::padding);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addLayout(make_kinds());
    layout->addLayout(form_);
    layout->addWidget(hint_);
    layout->addWidget(buttons);
    start_from(QString::fromStdString(buffer_.binding));
    show_kind();
}

QLayout* DataMaker::make_kinds() {
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    for (const auto& [kind, title] : {std::pair(Noise, "&Noise"), {Values, "&Values"}, {Picture, "Test &picture"}}) {
        auto* button = new QToolButton;
        button->setText(title);
        button->setProperty("role", "segment");
        button->setCheckable(true);
        kinds_->addButton(button, kind);
        row->addWidget(button);
    }
    row->addStretch();
    connect(kinds_, &QButtonGroup::idClicked, this, &DataMaker::show_kind);
    return row;
}

QLayout* DataMaker::make_range() {
    auto* row = new QHBoxLayout;
    row->addWidget(low_);
    row->addWidget(new QLabel("to"));
    row->addWidget(high_);
    return row;
}

void DataMaker::start_from(const QString& binding) {
    const QStringList parts = binding.split(':');
    const Kind kind = binding.startsWith("values:") ? Values : binding.startsWith("picture:") ? Picture : Noise;
    kinds_->button(kind)->setChecked(true);
    if (kind == Values) {
        values_->setPlainText(parts.value(1).replace(',', ' ').replace('/', '\n'));
    } else if (kind == Picture || binding.startsWith("noise:")) {
        size_->setText(parts.value(1) == "fit" ? QString() : parts.value(1));
        low_->setText(parts.value(2).section("..", 0, 0));
        high_->setText(parts.value(2).section("..", 1));
    }
}

void DataMaker::show_kind() {
    const int kind = kinds_->checkedId();
    form_->setRowVisible(size_, kind != Values);
    form_->setRowVisible(range_, kind == Noise);
    form_->setRowVisible(values_, kind == Values);
    const QString now = buffer_.shape.empty() ? "" : QString(" It is %1 now.").arg(to_string(buffer_.shape).c_str());
    hint_->setStyleSheet({});
    hint_->setText(kind == Values ? "One row to a line, with spaces or commas between the values." + now
                                  : "A size that you give also sizes the outputs, as that of a file does." + now);
    (kind == Values ? static_cast<QWidget*>(values_) : kind == Noise ? low_ : size_)->setFocus();
}

QString DataMaker::binding() const {
    if (kinds_->checkedId() == Values) {
        QStringList rows;
        for (const QString& line : values_->toPlainText().split(QRegularExpression("[\n/;]"))) {
            rows << with_commas(line, "[\\s,]");
        }
        rows.removeAll(QString());
        return "values:" + rows.join('/');
    }
    const QString extents = with_commas(size_->text(), "[\\s,x×]");
    const QString size = extents.isEmpty() ? "fit" : extents;
    if (kinds_->checkedId() == Picture) {
        return "picture:" + size;
    }
    const bool has_range = !(low_->text() + high_->text()).trimmed().isEmpty();
    return "noise:" + size + (has_range ? ":" + text_or_placeholder(*low_) + ".." + text_or_placeholder(*high_) : "");
}

void DataMaker::check_fields() const {
    const QStringList parts = binding().split(':');
    const std::string description = parts[1].toStdString();
    if (parts.size() > (kinds_->checkedId() == Noise ? 3 : 2) || size_->text().contains(':')) {
        throw DataError("a colon has no meaning here, since made data starts at 0");
    }
    if (description.empty()) {
        throw DataError("there are no values yet");
    }
    const Shape shape = kinds_->checkedId() == Values
                            ? make_values(buffer_.type, buffer_.dimensions, description)->shape()
                        : description == "fit" ? Shape(buffer_.dimensions, Axis{0, 1})
                                               : parse_made_size(parts[0].toStdString(), description);
    if (std::ssize(shape) != buffer_.dimensions) {
        throw DataError(
            fmt::format("'{}' is {}-dimensional, and this is {}", buffer_.name, buffer_.dimensions, to_string(shape)));
    }
    check_array_size(buffer_.type, shape);
    if (parts.size() == 3) {
        parse_noise_range(buffer_.type, parts[2].toStdString());
    }
}

void DataMaker::accept() {
    try {
        check_fields();
        QDialog::accept();
    } catch (const DataError& error) {
        hint_->setText(as_sentence(error.what()));
        hint_->setStyleSheet("color: " + theme().bad.name());
    }
}

} // namespace lw::inputs
