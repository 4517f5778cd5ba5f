#pragma once

#include "engine/live/results.h"

#include <QWidget>

namespace lw {

/// The Inputs pane: a row for each input buffer, scalar and GeneratorParam. It scrolls by itself.
class InputsView : public QWidget {
    Q_OBJECT

public:
    explicit InputsView(QWidget* parent = nullptr);
    ~InputsView() override;

    /// Call with every LoweredResult's or FailedResult's parameters. A control that is being dragged or typed in stays.
    void set_parameters(const Parameters& parameters);
    /// Optional: gives the buffers' rows their thumbnails.
    void set_arrays(const std::vector<NamedArray>& inputs);

signals:
    /// The user set the binding `name`. An empty value removes it. A slider sends many as it is dragged.
    void binding_changed(const QString& name, const QString& value);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lw
