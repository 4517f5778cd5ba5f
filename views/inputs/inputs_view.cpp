#include "views/inputs/inputs_view.h"

#include "engine/live/bindings/numbers.h"
#include "views/common/style/theme.h"
#include "views/inputs/buffer_row.h"
#include "views/inputs/value_rows.h"

#include <QBoxLayout>

namespace lw {

using namespace inputs;

namespace {

/// Nothing if its value is no plain number.
std::optional<NumberSetting> as_number(const Parameters::GeneratorParam& param) {
    using Kind = Parameters::GeneratorParam::Kind;
    if (param.kind != Kind::Integer && param.kind != Kind::Float) {
        return std::nullopt;
    }
    const Type type = param.kind == Kind::Float ? Type::floating(64) : Type::signed_int(64);
    const auto limit = [&](std::optional<double> number) {
        const bool is_held = number && (type.is_float() || std::abs(*number) < 0x1p63);
        return is_held ? std::optional(Scalar::from_double(type, *number)) : std::nullopt;
    };
    try {
        return NumberSetting{parse_scalar(type, param.value), parse_scalar(type, param.unbound), limit(param.min),
                             limit(param.max)};
    } catch (const DataError&) {
        return std::nullopt;
    }
}

bool is_port_setting(const Parameters::GeneratorParam& param) {
    return param.name.ends_with(".type") || param.name.ends_with(".dim") || param.name.ends_with(".size");
}

} // namespace

InputsView::InputsView(QWidget* parent) : QScrollArea(parent) {
    auto* page = new QWidget;
    column_ = new QVBoxLayout(page);
    column_->setContentsMargins(metrics::padding, 6, metrics::gap, 6);
    column_->setSpacing(0);
    column_->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    // The pane behind gives the colour.
    page->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
}

template <typename Kind>
Kind& InputsView::next_row(const std::string& name, QList<Row*>& earlier) {
    const QString key = QString::fromStdString(name);
    const auto found =
        std::ranges::find_if(earlier, [&](Row* row) { return row->name() == key && dynamic_cast<Kind*>(row); });
    if (found != earlier.end()) {
        rows_ << earlier.takeAt(found - earlier.begin());
    } else {
        rows_ << new Kind(key);
        connect(rows_.back(), &Row::chosen, this,
                [this, key](const QString& value) { emit binding_changed(key, value); });
    }
    return static_cast<Kind&>(*rows_.back());
}

void InputsView::set_parameters(const Parameters& parameters) {
    const QList<Row*> before = std::exchange(rows_, {});
    QList<Row*> earlier = before;
    // What must be answered before anything runs comes first, where it is in sight.
    std::vector<Parameters::GeneratorParam> params = parameters.generator_params;
    const auto others = std::ranges::stable_partition(params, is_port_setting);
    for (const Parameters::GeneratorParam& param : std::ranges::subrange(params.begin(), others.begin())) {
        add_generator_param(param, earlier);
    }
    for (const Parameters::Buffer& buffer : parameters.inputs) {
        next_row<BufferRow>(buffer.name, earlier).set(buffer);
    }
    for (const Parameters::ScalarParam& scalar : parameters.scalars) {
        const Source source = !scalar.lacks_default ? Source::Default
                              : scalar.is_bound     ? Source::BindingAlone
                                                    : Source::Nowhere;
        if (scalar.value.type.is_bool()) {
            next_row<SwitchRow>(scalar.name, earlier)
                .set(scalar.value.payload != 0, scalar.unbound.payload != 0, source);
        } else {
            next_row<NumberRow>(scalar.name, earlier)
                .set({scalar.value, scalar.unbound, scalar.min, scalar.max},
                     QString::fromStdString(short_name(scalar.value.type)), source);
        }
    }
    for (const Parameters::GeneratorParam& param : others) {
        add_generator_param(param, earlier);
    }
    for (Row* gone : earlier) {
        // Losing the focus would send what was half typed in it.
        gone->blockSignals(true);
        delete gone;
    }

    int caption = 0;
    for (const Row* row : rows_) {
        caption = std::max(caption, row->caption_width());
    }
    for (Row* row : rows_) {
        row->set_caption_width(std::min(caption, 220));
    }
    if (rows_ != before) {
        arrange();
    }
}

void InputsView::add_generator_param(const Parameters::GeneratorParam& param, QList<Row*>& earlier) {
    if (param.kind == Parameters::GeneratorParam::Kind::Bool) {
        const auto is_on = [](const std::string& text) { return text == "true" || text == "True"; };
        next_row<SwitchRow>(param.name, earlier).set(is_on(param.value), is_on(param.unbound));
    } else if (param.kind == Parameters::GeneratorParam::Kind::Choice) {
        QStringList choices;
        std::ranges::transform(param.choices, std::back_inserter(choices), QString::fromStdString);
        next_row<ChoiceRow>(param.name, earlier)
            .set(QString::fromStdString(param.value), QString::fromStdString(param.unbound), choices,
                 param.name.find('.') == std::string::npos ? "param" : "");
    } else if (const std::optional<NumberSetting> number = as_number(param)) {
        next_row<NumberRow>(param.name, earlier).set(*number, "param");
    } else {
        next_row<TextRow>(param.name, earlier)
            .set(QString::fromStdString(param.value), QString::fromStdString(param.unbound));
    }
}

void InputsView::arrange() {
    QList<QWidget*> controls;
    for (int index = 0; index < rows_.size(); ++index) {
        column_->removeWidget(rows_[index]);
        column_->insertWidget(index, rows_[index]);
        controls << rows_[index]->focus_order();
    }
    for (int index = 1; index < controls.size(); ++index) {
        setTabOrder(controls[index - 1], controls[index]);
    }
    setFocusProxy(controls.value(0));
}

void InputsView::set_arrays(const std::vector<NamedArray>& arrays) {
    for (const NamedArray& input : arrays) {
        for (Row* row : rows_) {
            if (auto* buffer = dynamic_cast<BufferRow*>(row); buffer && row->name().toStdString() == input.name) {
                buffer->set_array(input.array);
            }
        }
    }
}

} // namespace lw
