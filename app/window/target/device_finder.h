#pragma once

#include "engine/live/session.h"
#include "engine/target/devices.h"
#include "engine/target/target.h"

#include <QObject>

#include <thread>

namespace lw {

/// Asks once for the Vulkan devices, off the window's thread, since a driver may take long to load.
class DeviceFinder : public QObject {
    Q_OBJECT

public:
    explicit DeviceFinder(SessionOptions options) : options_(std::move(options)) {}

    /// Does nothing the second time.
    void start();
    /// Absent until `found`.
    const std::optional<DeviceList>& list() const { return list_; }
    /// The one that a target runs on. Null if that is none, or is not known yet.
    const DeviceInfo* device_of(const Target& target) const;

signals:
    void found();

private:
    SessionOptions options_;
    std::optional<DeviceList> list_;
    /// Last, so that it ends before the rest goes.
    std::jthread thread_;
};

} // namespace lw
