#include "app/window/target/device_finder.h"

#include "engine/live/find_devices.h"

namespace lw {

void DeviceFinder::start() {
    if (thread_.joinable()) {
        return;
    }
    thread_ = std::jthread([this](const std::stop_token& stop) {
        const auto deliver = [this, list = find_devices(options_, stop)] {
            list_ = list;
            emit found();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

const DeviceInfo* DeviceFinder::device_of(const Target& target) const {
    if (!list_ || !target.runs_on_vulkan()) {
        return nullptr;
    }
    const QString wanted = QString::fromStdString(target.text("device"));
    bool is_number = false;
    const int number = wanted.toInt(&is_number);
    for (const DeviceInfo& device : list_->devices) {
        const bool is_named = is_number ? device.number == number
                                        : QString::fromStdString(device.name).contains(wanted, Qt::CaseInsensitive);
        if (wanted.isEmpty() ? device.is_default : is_named) {
            return &device;
        }
    }
    return nullptr;
}

} // namespace lw
