#pragma once

#include "engine/target/target.h"

#include <QDialog>

#include <functional>

class QLabel;

namespace lw {

class DeviceFinder;
class DeviceSheet;
class FeatureList;
class OptionForm;
class TargetField;

/// All that the registry knows, as controls under the string that they come to. Each follows the other.
class TargetEditor : public QDialog {
public:
    TargetEditor(const std::string& target, DeviceFinder& devices, QWidget* parent);
    ~TargetEditor() override;

    /// As in a Request.
    std::string target() const;

private:
    using Change = std::function<std::optional<std::string>(Target&)>;

    void arrange();
    void connect_parts();
    void take_typed_text();
    /// `option` names the control in which the change is being typed, if any.
    void apply(const Change& change, const std::string& option = {});
    void show_in_controls(const std::string& being_typed = {});
    void show_help();

    /// The last that had no fault.
    Target target_;
    /// An option that is being typed, and the target before its first key, so that half a word leaves no trace.
    std::string typed_option_;
    Target before_typing_;

    TargetField* field_;
    OptionForm* host_;
    OptionForm* device_;
    DeviceSheet* sheet_;
    FeatureList* features_;
    QLabel* help_;
    QPushButton* accept_;
};

} // namespace lw
