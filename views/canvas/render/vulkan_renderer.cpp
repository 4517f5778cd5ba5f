#include "views/canvas/render/vulkan_renderer.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace lw {
namespace {

VkExtent2D to_extent(QSize size) {
    return {uint32_t(size.width()), uint32_t(size.height())};
}

VkBufferImageCopy whole_copy(VkExtent2D size) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {size.width, size.height, 1}};
}

void reserve(std::optional<VulkanBuffer>& buffer, const DrawingDevice& device, size_t bytes, VkBufferUsageFlags usage) {
    if (!buffer || buffer->size < bytes) {
        buffer.emplace(device.logical(), std::bit_ceil(bytes), usage);
    }
}

void copy_to_image(DrawingDevice& device, const QImage& pixels, const DeviceImage& image) {
    const VulkanBuffer staging(device.logical(), pixels.sizeInBytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    std::memcpy(staging.data, pixels.constBits(), staging.size);
    device.run([&](VkCommandBuffer commands) {
        VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image.handle,
                                     .subresourceRange = whole_image};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                             0, nullptr, 1, &barrier);
        VkBufferImageCopy copy = whole_copy(image.extent);
        copy.bufferRowLength = uint32_t(pixels.bytesPerLine() / 4);
        vkCmdCopyBufferToImage(commands, staging.handle, image.handle, barrier.newLayout, 1, &copy);
        barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
        barrier.oldLayout = std::exchange(barrier.newLayout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
    });
}

} // namespace

VulkanRenderer::Uploaded::Uploaded(DrawingDevice& device, const CanvasPipeline& pipeline, const Texture& texture)
    : image(device, to_extent(texture.pixels.size()), VK_FORMAT_R8G8B8A8_UNORM,
            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
      source(texture.weak_from_this()), pixels_key(texture.pixels.cacheKey()) {
    copy_to_image(device, texture.pixels, image);

    const VkDescriptorPoolSize one_texture{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    VkDescriptorPool pool = image.scope.make(device.handle(), vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = 1,
                                              .poolSizeCount = 1,
                                              .pPoolSizes = &one_texture});
    const VkDescriptorSetAllocateInfo request{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &pipeline.texture_layout};
    check_vulkan(vkAllocateDescriptorSets(device.handle(), &request, &descriptor), "describe a texture");
    const VkDescriptorImageInfo sampled{texture.smooth ? pipeline.smooth : pipeline.nearest, image.view,
                                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = descriptor,
                                     .descriptorCount = 1,
                                     .descriptorType = one_texture.type,
                                     .pImageInfo = &sampled};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
}

VulkanRenderer::VulkanRenderer() {
    warm_up();
}

/// Lavapipe compiles a variant of the shaders at the first draw with each filter, and for sizes that are powers of two.
void VulkanRenderer::warm_up() {
    std::vector<std::shared_ptr<Texture>> textures;
    for (const QSize size : {QSize(4, 4), QSize(4, 3), QSize(3, 4), QSize(3, 3)}) {
        QImage pixels(size, Texture::format);
        pixels.fill(0);
        textures.push_back(make_texture(pixels, false));
        textures.push_back(make_texture(pixels, true));
    }
    ImDrawList list(nullptr);
    for (const ImVec2 corner : {ImVec2(0, 0), ImVec2(4, 0), ImVec2(0, 4)}) {
        list.IdxBuffer.push_back(ImDrawIdx(list.VtxBuffer.Size));
        list.VtxBuffer.push_back({corner, corner, IM_COL32_WHITE});
    }
    for (const auto& texture : textures) {
        ImDrawCmd command;
        command.ClipRect = {0, 0, 4, 4};
        command.TextureId = texture.get();
        command.ElemCount = 3;
        list.CmdBuffer.push_back(command);
    }
    ImDrawList* const lists[] = {&list};
    render({lists, QSize(4, 4)});
}

QImage VulkanRenderer::render(const CanvasFrame& frame) {
    const VkExtent2D size = to_extent(frame.size);
    QImage result(frame.size, QImage::Format_RGB32);
    fit_target(size);
    reserve(read_back_, device_, result.sizeInBytes(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    upload_textures(frame);
    upload_geometry(frame);
    device_.run([&](VkCommandBuffer commands) {
        record_draws(commands, frame);
        record_read_back(commands, size);
    });
    std::memcpy(result.bits(), read_back_->data, result.sizeInBytes());
    return result;
}

void VulkanRenderer::upload_textures(const CanvasFrame& frame) {
    std::erase_if(textures_, [](const auto& entry) {
        const auto source = entry.second.source.lock();
        return !source || source->pixels.cacheKey() != entry.second.pixels_key;
    });
    for (const ImDrawList* list : frame.lists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            textures_.try_emplace(&texture_of(command), device_, pipeline_, texture_of(command));
        }
    }
}

void VulkanRenderer::upload_geometry(const CanvasFrame& frame) {
    const auto gather = [&](std::optional<VulkanBuffer>& buffer, VkBufferUsageFlags usage, auto member) {
        size_t bytes = 0;
        for (const ImDrawList* list : frame.lists) {
            bytes += (list->*member).size_in_bytes();
        }
        reserve(buffer, device_, bytes, usage);
        std::byte* next = buffer->data;
        for (const ImDrawList* list : frame.lists) {
            const auto& items = list->*member;
            next = std::copy_n(reinterpret_cast<const std::byte*>(items.Data), items.size_in_bytes(), next);
        }
    };
    gather(vertices_, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &ImDrawList::VtxBuffer);
    gather(indices_, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, &ImDrawList::IdxBuffer);
}

/// The target only grows, so canvases of different sizes can take turns.
void VulkanRenderer::fit_target(VkExtent2D size) {
    if (target_) {
        if (target_->extent.width >= size.width && target_->extent.height >= size.height) {
            return;
        }
        size = {std::max(size.width, target_->extent.width), std::max(size.height, target_->extent.height)};
    }
    target_.emplace(device_, size, CanvasPipeline::target_format,
                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    framebuffer_ = target_->scope.make(device_.handle(), vkCreateFramebuffer, vkDestroyFramebuffer,
                                       {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                        .renderPass = pipeline_.pass,
                                        .attachmentCount = 1,
                                        .pAttachments = &target_->view,
                                        .width = size.width,
                                        .height = size.height,
                                        .layers = 1});
}

void VulkanRenderer::record_draws(VkCommandBuffer commands, const CanvasFrame& frame) {
    const QRgb rgb = frame.background;
    const VkClearValue clear{{{float(qRed(rgb)) / 255, float(qGreen(rgb)) / 255, float(qBlue(rgb)) / 255, 1}}};
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pipeline_.pass,
                                     .framebuffer = framebuffer_,
                                     .renderArea = {{0, 0}, to_extent(frame.size)},
                                     .clearValueCount = 1,
                                     .pClearValues = &clear};
    const ImVec2 size(float(frame.size.width()), float(frame.size.height()));
    const VkViewport viewport{0, 0, size.x, size.y, 0, 1};
    const VkDeviceSize start = 0;
    static_assert(sizeof(ImDrawIdx) == 2);

    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdPushConstants(commands, pipeline_.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, &size);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices_->handle, &start);
    vkCmdBindIndexBuffer(commands, indices_->handle, start, VK_INDEX_TYPE_UINT16);
    uint32_t first_vertex = 0;
    uint32_t first_index = 0;
    for (const ImDrawList* list : frame.lists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const QRect clip = frame.clip(command);
            if (clip.isEmpty()) {
                continue;
            }
            const VkRect2D scissor{{clip.x(), clip.y()}, to_extent(clip.size())};
            vkCmdSetScissor(commands, 0, 1, &scissor);
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.layout, 0, 1,
                                    &textures_.at(&texture_of(command)).descriptor, 0, nullptr);
            vkCmdDrawIndexed(commands, command.ElemCount, 1, first_index + command.IdxOffset,
                             int32_t(first_vertex + command.VtxOffset), 0);
        }
        first_vertex += list->VtxBuffer.Size;
        first_index += list->IdxBuffer.Size;
    }
    vkCmdEndRenderPass(commands);
}

void VulkanRenderer::record_read_back(VkCommandBuffer commands, VkExtent2D size) {
    const VkBufferImageCopy copy = whole_copy(size);
    vkCmdCopyImageToBuffer(commands, target_->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, read_back_->handle, 1,
                           &copy);
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
}

} // namespace lw
