#include "views/canvas/render/vulkan_pipeline.h"

#include <imgui.h>

#include <array>
#include <span>

namespace lw {
namespace {

constexpr uint32_t vertex_code[] = {
#include "shaders/canvas.vert.inc"
};
constexpr uint32_t fragment_code[] = {
#include "shaders/canvas.frag.inc"
};

VkRenderPass make_pass(VulkanScope& scope, VkDevice device) {
    const VkAttachmentDescription target{.format = CanvasPipeline::target_format,
                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                         .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    const VkSubpassDependency before_copy{.srcSubpass = 0,
                                          .dstSubpass = VK_SUBPASS_EXTERNAL,
                                          .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                          .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                          .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    return scope.make(device, vkCreateRenderPass, vkDestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &target,
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = 1,
                       .pDependencies = &before_copy});
}

VkSampler make_sampler(VulkanScope& scope, VkDevice device, VkFilter filter) {
    return scope.make(device, vkCreateSampler, vkDestroySampler,
                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                       .magFilter = filter,
                       .minFilter = filter,
                       .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                       .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                       .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
}

VkPipelineShaderStageCreateInfo make_shader(VulkanScope& scope, VkDevice device, VkShaderStageFlagBits stage,
                                            std::span<const uint32_t> code) {
    VkShaderModule shader = scope.make(
        device, vkCreateShaderModule, vkDestroyShaderModule,
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = shader,
            .pName = "main"};
}

constexpr VkVertexInputBindingDescription vertex_binding{0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX};
constexpr std::array<VkVertexInputAttributeDescription, 3> vertex_attributes{{
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)},
}};
constexpr VkPipelineVertexInputStateCreateInfo vertex_input{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &vertex_binding,
    .vertexAttributeDescriptionCount = vertex_attributes.size(),
    .pVertexAttributeDescriptions = vertex_attributes.data()};
constexpr VkPipelineInputAssemblyStateCreateInfo triangle_list{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo fill_both_faces{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo one_sample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr VkPipelineColorBlendAttachmentState over_opaque{.blendEnable = VK_TRUE,
                                                          .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
                                                          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                          .colorWriteMask =
                                                              VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
constexpr VkPipelineColorBlendStateCreateInfo blending{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = 1,
                                                       .pAttachments = &over_opaque};
constexpr std::array set_per_frame{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo dynamic_state{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                         .dynamicStateCount = set_per_frame.size(),
                                                         .pDynamicStates = set_per_frame.data()};

} // namespace

CanvasPipeline::CanvasPipeline(VkDevice device)
    : pass(make_pass(scope, device)), nearest(make_sampler(scope, device, VK_FILTER_NEAREST)),
      smooth(make_sampler(scope, device, VK_FILTER_LINEAR)) {
    const VkDescriptorSetLayoutBinding texture{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                               VK_SHADER_STAGE_FRAGMENT_BIT};
    texture_layout = scope.make(
        device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &texture});
    const VkPushConstantRange target_size{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ImVec2)};
    layout = scope.make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = 1,
                         .pSetLayouts = &texture_layout,
                         .pushConstantRangeCount = 1,
                         .pPushConstantRanges = &target_size});

    const std::array shaders{make_shader(scope, device, VK_SHADER_STAGE_VERTEX_BIT, vertex_code),
                             make_shader(scope, device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code)};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = shaders.size(),
                                            .pStages = shaders.data(),
                                            .pVertexInputState = &vertex_input,
                                            .pInputAssemblyState = &triangle_list,
                                            .pViewportState = &one_viewport,
                                            .pRasterizationState = &fill_both_faces,
                                            .pMultisampleState = &one_sample,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &dynamic_state,
                                            .layout = layout,
                                            .renderPass = pass};
    check_vulkan(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &handle), "compile the shaders");
    scope.defer([device, pipeline = handle] { vkDestroyPipeline(device, pipeline, nullptr); });
}

} // namespace lw
