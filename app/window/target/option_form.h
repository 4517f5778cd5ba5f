#pragma once

#include "engine/target/registry.h"

#include <QWidget>

class QComboBox;
class QScrollArea;

namespace lw {

/// The kinds of one device type, and a control for each option of the one that is chosen. Each control is named after
/// its option, and has its help as its "What's This?" text.
class OptionForm : public QWidget {
    Q_OBJECT

public:
    explicit OptionForm(DeviceType type);

    /// It leaves the text of the field for `being_typed` alone.
    void show_target(const Target& target, std::string_view being_typed = {});

signals:
    /// Empty for no device.
    void kind_chosen(const std::string& kind);
    void option_edited(const std::string& name, const std::string& text);

private:
    void build_controls(const TargetKind* kind);
    QWidget* make_control(const TargetOption& option);

    DeviceType type_;
    QComboBox* kinds_;
    QScrollArea* scroll_;
    std::optional<std::string> kind_;
    std::vector<std::pair<const TargetOption*, QWidget*>> controls_;
};

} // namespace lw
