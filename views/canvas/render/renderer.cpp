#include "views/canvas/render/renderer.h"

#include "views/canvas/render/software_renderer.h"
#include "views/canvas/render/vulkan_renderer.h"

namespace lw {

std::shared_ptr<CanvasRenderer> CanvasRenderer::shared() {
    // Weak, because a driver's own statics are gone by the time that ours are destroyed.
    static std::weak_ptr<CanvasRenderer> current;
    std::shared_ptr<CanvasRenderer> renderer = current.lock();
    if (!renderer) {
        renderer = std::make_shared<CanvasRenderer>();
        current = renderer;
    }
    return renderer;
}

CanvasRenderer::CanvasRenderer()
    : start_(std::async(std::launch::async, [] { return std::make_unique<VulkanRenderer>(); })),
      description_("software, while Vulkan starts") {}

CanvasRenderer::~CanvasRenderer() = default;

bool CanvasRenderer::start_has_ended() const {
    return !start_.valid() || start_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

QImage CanvasRenderer::render(const CanvasFrame& frame) {
    try {
        if (start_.valid() && start_has_ended()) {
            vulkan_ = start_.get();
            description_ = "Vulkan on " + QString::fromStdString(vulkan_->device_name());
        }
        if (vulkan_) {
            return vulkan_->render(frame);
        }
    } catch (const VulkanError& error) {
        vulkan_.reset();
        description_ = QString("software, since ") + error.what();
    }
    return render_in_software(frame);
}

} // namespace lw
