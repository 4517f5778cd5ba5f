#include "engine/backend/vulkan/named_kernels.h"

#include "engine/backend/vulkan/spirv.h"
#include "engine/base/cancel.h"
#include "engine/ir/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lw {
namespace {

/// It leaves room for a pipeline's name in the 255 bytes that a file's may have.
constexpr size_t longest_kernel_name = 80;

std::string file_name_of(const Pipeline& pipeline, StageId id) {
    if (!id) {
        return "kernel";
    }
    const Stage& stage = pipeline.stages[id];
    std::string name = pipeline.funcs[stage.func].name.substr(0, longest_kernel_name);
    std::ranges::replace_if(name, [](unsigned char c) { return c > 'z' || std::isalnum(c) == 0; }, '_');
    return stage.number == 0 ? name : fmt::format("{}.update{}", name, stage.number - 1);
}

std::vector<std::string> stages_stored_in(const Pipeline& pipeline, StmtId kernel) {
    std::vector<std::string> names;
    for_each_stmt(*pipeline.ir, kernel, [&](StmtId id) {
        const Stmt& stmt = (*pipeline.ir)[id];
        if (stmt.as<Store>() && stmt.site.stage && std::ranges::count(names, pipeline.name_of(stmt.site.stage)) == 0) {
            names.push_back(pipeline.name_of(stmt.site.stage));
        }
    });
    return names;
}

} // namespace

std::vector<NamedKernel> named_kernels(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                                       const std::stop_token& stop) {
    const Ir& ir = *pipeline.ir;
    const source::KernelOptions options = kernel_options(ir, target, true);
    std::vector<NamedKernel> kernels;
    std::map<std::string, int> uses;
    source::for_each_kernel(ir, lowered.program, [&](const source::KernelSite& site) {
        throw_if_stopped(stop);
        NamedKernel kernel{file_name_of(pipeline, ir[site.kernel].site.stage), stages_stored_in(pipeline, site.kernel),
                           source::write_glsl(ir, site, options, false)};
        std::string folded = kernel.name;
        std::ranges::transform(folded, folded.begin(), [](unsigned char c) { return std::tolower(c); });
        if (const int use = ++uses[folded]; use > 1) {
            kernel.name += fmt::format(".{}", use);
        }
        for (const KernelCode::Binding& binding : kernel.glsl.code.buffers) {
            if (const auto found = site.allocations.find(binding.buffer); found != site.allocations.end()) {
                kernel.allocations.push_back(found->second);
            }
        }
        kernels.push_back(std::move(kernel));
    });
    return kernels;
}

} // namespace lw
