#pragma once

#include "views/canvas/render/frame.h"
#include "views/canvas/render/vulkan_pipeline.h"

#include <map>
#include <optional>

namespace lw {

/// Renders frames offscreen and reads them back. Everything may throw VulkanError.
class VulkanRenderer {
public:
    /// Slow: it loads the driver, and draws once so that the driver has compiled all that it will need.
    VulkanRenderer();

    QImage render(const CanvasFrame& frame);
    const std::string& device_name() const { return device_.name(); }

private:
    struct Uploaded {
        Uploaded(DrawingDevice& device, const CanvasPipeline& pipeline, const Texture& texture);

        DeviceImage image;
        VkDescriptorSet descriptor{};
        std::weak_ptr<const Texture> source;
        qint64 pixels_key = 0;
    };

    void warm_up();
    void upload_textures(const CanvasFrame& frame);
    void upload_geometry(const CanvasFrame& frame);
    void fit_target(VkExtent2D size);
    void record_draws(VkCommandBuffer commands, const CanvasFrame& frame);
    void record_read_back(VkCommandBuffer commands, VkExtent2D size);

    DrawingDevice device_;
    CanvasPipeline pipeline_{device_.handle()};
    std::map<const Texture*, Uploaded> textures_;
    std::optional<VulkanBuffer> vertices_;
    std::optional<VulkanBuffer> indices_;
    std::optional<VulkanBuffer> read_back_;
    std::optional<DeviceImage> target_;
    VkFramebuffer framebuffer_{};
};

} // namespace lw
