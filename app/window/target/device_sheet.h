#pragma once

#include "app/window/target/device_finder.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace lw {

/// This machine's Vulkan devices, with the limits of one.
class DeviceSheet : public QWidget {
    Q_OBJECT

public:
    explicit DeviceSheet(DeviceFinder& finder);

    void show_target(const Target& target);

signals:
    /// As the option `device` takes it.
    void chosen(const std::string& device);

private:
    void fill();
    void show_limits();

    DeviceFinder& finder_;
    Target target_;
    QComboBox* devices_;
    QLabel* limits_;
};

} // namespace lw
