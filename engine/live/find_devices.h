#pragma once

#include "engine/live/session.h"
#include "engine/target/devices.h"

#include <stop_token>

namespace lw {

/// Asks a worker of its own for this machine's Vulkan devices, so a driver that crashes or hangs costs only that
/// process and becomes the list's `problem`. It takes some tenths of a second, and at worst the options' time limit, so
/// a window calls it on another thread. It returns at once when `stop` is set, and throws nothing.
DeviceList find_devices(const SessionOptions& options = {}, const std::stop_token& stop = {});

} // namespace lw
