#pragma once

#include "views/canvas/render/frame.h"

#include <future>

namespace lw {

class VulkanRenderer;

/// Renders with Vulkan, and in software until that has started on a thread of its own, or if it fails.
class CanvasRenderer {
public:
    /// One for all canvases, which lasts as long as any holds it. For the UI thread only.
    static std::shared_ptr<CanvasRenderer> shared();

    CanvasRenderer();
    ~CanvasRenderer();

    QImage render(const CanvasFrame& frame);
    /// Whether Vulkan is ready, or known to be missing.
    bool start_has_ended() const;
    /// What drew the last frame: the Vulkan device, or the reason why there is none.
    const QString& description() const { return description_; }

private:
    std::future<std::unique_ptr<VulkanRenderer>> start_;
    std::unique_ptr<VulkanRenderer> vulkan_;
    QString description_;
};

} // namespace lw
