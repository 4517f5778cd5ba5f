#pragma once

#include "views/canvas/render/vulkan_device.h"

namespace lw {

/// The fixed state that draws ImGui's triangles with the shaders in shaders/.
struct CanvasPipeline {
    /// The byte order of QImage::Format_RGB32. UNORM, since the theme's colours are already encoded.
    static constexpr VkFormat target_format = VK_FORMAT_B8G8R8A8_UNORM;

    explicit CanvasPipeline(VkDevice device);

    VulkanScope scope;
    /// Clears the target, and leaves it ready to be copied from.
    VkRenderPass pass{};
    VkSampler nearest{};
    VkSampler smooth{};
    VkDescriptorSetLayout texture_layout{};
    VkPipelineLayout layout{};
    VkPipeline handle{};
};

} // namespace lw
