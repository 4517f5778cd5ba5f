#include "tests/unit/backend/on_device.h"

#include "engine/runtime/device/device.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <map>

namespace lw::test {

Target vulkan_target() {
    return *parse_target("host-vulkan").target;
}

std::string fault_in_module(const KernelCode& code) {
    std::string fault;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { fault += message; });
    std::string text;
    if (!tools.Validate(code.module->words) || !tools.Disassemble(code.module->words, &text)) {
        return "not valid: " + fault;
    }
    using enum DeviceFeature;
    const std::map<std::string, std::vector<DeviceFeature>> capabilities = {
        {"Int8", {Int8}},
        {"Int16", {Int16}},
        {"Int64", {Int64}},
        {"Float64", {Float64}},
        {"StorageBuffer8BitAccess", {Storage8}},
        {"StorageBuffer16BitAccess", {Storage16}},
        {"Int64Atomics", {Int64Atomics, SharedInt64Atomics}},
        {"AtomicFloat32AddEXT", {FloatAtomicAdd, SharedFloatAtomicAdd}}};
    for (const auto& [name, features] : capabilities) {
        const bool is_used = text.find("OpCapability " + name + "\n") != std::string::npos;
        const bool is_asked =
            std::ranges::find_first_of(code.needs, features, {}, &KernelCode::Need::feature) != code.needs.end();
        if (is_used != is_asked) {
            fault += name + (is_used ? " is used but not asked for. " : " is asked for but not used. ");
        }
    }
    return fault;
}

void give_kernels(Executable& executable, const Ir& ir, StmtId program, const Target& target) {
    // The driver may be gone before the statics of this program are.
    static const auto* const device = new std::shared_ptr<Device>(std::make_shared<Device>(""));
    CompiledKernels compiled = KernelCompiler().compile(ir, program, target, true);
    for (const KernelCode& code : compiled.kernels) {
        if (const std::string fault = fault_in_module(code); !fault.empty()) {
            throw std::runtime_error(fault);
        }
    }
    executable.set_kernels(std::move(compiled.kernels));
    executable.use_device(*device);
}

} // namespace lw::test
