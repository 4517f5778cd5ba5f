#include "engine/backend/vulkan/kernel_compiler.h"

#include "engine/backend/vulkan/spirv.h"
#include "engine/base/cancel.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <chrono>
#include <unordered_set>

namespace lw {
namespace {

/// Beyond this many, the modules that no program holds are dropped.
constexpr size_t most_modules = 2048;

std::shared_ptr<const KernelModule> make_module(const std::string& key, const std::string& text, bool is_edited) {
    const auto start = std::chrono::steady_clock::now();
    KernelModule module{key, is_edited ? compile_edited_glsl(text) : compile_glsl(text, false)};
    module.compile_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return std::make_shared<const KernelModule>(std::move(module));
}

} // namespace

KernelCompiler::KernelCompiler() {
    compile_glsl("#version 450\nvoid main() {}\n", false);
}

CompiledKernels KernelCompiler::compile(const Ir& ir, StmtId program, const Target& target, bool has_float_atomics,
                                        const std::stop_token& stop, const EditedKernels& edited) {
    CompiledKernels result;
    std::unordered_set<std::string> counted;
    source::for_each_kernel(ir, program, [&](const source::KernelSite& site) {
        throw_if_stopped(stop);
        const auto replacement = edited.find(static_cast<int>(result.kernels.size()));
        const bool is_edited = replacement != edited.end();
        // An edited kernel is launched as the one that was dumped.
        const source::KernelOptions options = kernel_options(ir, target, has_float_atomics || is_edited);
        source::GlslKernel kernel = source::write_glsl(ir, site, options, !is_edited);
        const std::string text = is_edited ? replacement->second : shader_text(kernel.text);
        const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
        const std::string key = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
        const bool is_first = counted.insert(key).second;
        if (!modules_.contains(key)) {
            modules_.emplace(key, make_module(key, text, is_edited));
            ++result.compiled;
        } else if (is_first) {
            ++result.cached;
        }
        kernel.code.module = modules_.at(key);
        result.kernels.push_back(std::move(kernel.code));
    });
    if (modules_.size() > most_modules) {
        std::erase_if(modules_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    return result;
}

} // namespace lw
