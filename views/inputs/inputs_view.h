#pragma once

#include "engine/live/results.h"

#include <QScrollArea>

class QVBoxLayout;

namespace lw {

namespace inputs {
class Row;
}

/// The Inputs pane: a row for each input buffer, scalar and GeneratorParam.
class InputsView : public QScrollArea {
    Q_OBJECT

public:
    explicit InputsView(QWidget* parent = nullptr);

    /// Call with every LoweredResult's or FailedResult's parameters. A control that is being dragged or typed in stays.
    void set_parameters(const Parameters& parameters);
    /// Gives the buffers' rows their thumbnails.
    void set_arrays(const std::vector<NamedArray>& arrays);

signals:
    /// The user set the binding `name`. An empty value removes it. A slider sends many as it is dragged.
    void binding_changed(const QString& name, const QString& value);

private:
    /// Appends to `rows_` the row of that kind and name from `earlier`, or a new one.
    template <typename Kind>
    Kind& next_row(const std::string& name, QList<inputs::Row*>& earlier);
    void add_generator_param(const Parameters::GeneratorParam& param, QList<inputs::Row*>& earlier);
    void arrange();

    QVBoxLayout* column_;
    QList<inputs::Row*> rows_;
};

} // namespace lw
