#include "app/window/target/device_finder.h"

#include "engine/live/find_devices.h"
#include "engine/runtime/device/survey.h"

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
    if (!list_ || list_->devices.empty() || !target.runs_on_vulkan()) {
        return nullptr;
    }
    try {
        return &list_->devices.at(pick_device(list_->devices, target.text("device")));
    } catch (const VulkanError&) {
        // The run reports it.
        return nullptr;
    }
}

} // namespace lw
