#include "engine/export/code/gpu/gpu_export.h"

#include "engine/backend/vulkan/spirv.h"
#include "engine/export/code/gpu/kernel_tables.h"
#include "engine/export/code/gpu/launch_writer.h"
#include "engine/export/code/library/source_library.h"
#include "engine/export/code/library/texts.h"
#include "engine/target/registry.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

constexpr std::string_view group_size_option = "default-group-size";

struct GpuFormat {
    CodeFormat format;
    source::GpuApi api;
    std::string_view extension;
    /// Under `resources/export/gpu`.
    std::string_view asset;
    /// What the file's `get_target()` has.
    std::string_view feature;
    /// `{0}` is the library.
    std::string_view cmake;
};

/// HIP's own package wants hipcc, which nothing here needs. Before ROCm 5.3, hiprtc is a part of amdhip64.
constexpr GpuFormat gpu_formats[] = {
    {CodeFormat::Cuda, source::GpuApi::Cuda, "cu", "cuda_api.h", "CUDA",
     "find_package(CUDAToolkit 11.2 REQUIRED)\n"
     "target_link_libraries({0} PRIVATE CUDA::cuda_driver CUDA::nvrtc)"},
    {CodeFormat::Hip, source::GpuApi::Hip, "hip", "hip_api.h", "CUDA",
     "list(APPEND CMAKE_PREFIX_PATH $ENV{{ROCM_PATH}} /opt/rocm)\n"
     "find_path(HIP_INCLUDE_DIR hip/hiprtc.h REQUIRED)\n"
     "find_library(HIP_LIBRARY amdhip64 REQUIRED)\n"
     "find_library(HIPRTC_LIBRARY NAMES hiprtc amdhip64 REQUIRED)\n"
     "target_include_directories({0} SYSTEM PRIVATE ${{HIP_INCLUDE_DIR}})\n"
     "target_link_libraries({0} PRIVATE ${{HIP_LIBRARY}} ${{HIPRTC_LIBRARY}})"},
    {CodeFormat::OpenCl, source::GpuApi::OpenCl, "cl", "opencl_api.h", "OpenCL",
     "find_package(OpenCL 1.2 REQUIRED)\n"
     "target_link_libraries({0} PRIVATE OpenCL::OpenCL)"},
};

const GpuFormat* find_gpu_format(CodeFormat format) {
    const auto* found = std::ranges::find(gpu_formats, format, &GpuFormat::format);
    return found != std::end(gpu_formats) ? found : nullptr;
}

std::string device_runtime(const Subject& subject, const GpuFormat& format) {
    std::vector<std::string> others;
    for (const GpuFormat& other : gpu_formats) {
        if (&other != &format) {
            others.emplace_back(other.asset);
        }
    }
    return opening_comment(subject, "the device's runtime") + joined_asset("gpu/gpu.h", others);
}

Listing with_opening(const Subject& subject, const Listing& kernels) {
    Listing listing;
    add_c_text(listing, opening_comment(subject, fmt::format("the kernels of {}", subject.name)));
    add_c_text(listing, fmt::format("/* {}_kernels.h has a copy, which is compiled at run time. To run an edited one, "
                                    "use load-kernels. */\n",
                                    subject.name));
    std::ranges::copy(kernels.lines, std::back_inserter(listing.lines));
    return listing;
}

/// The header of the pipeline would be found in place of the toolkit's.
bool hides_header(const Subject& subject) {
    return subject.format == CodeFormat::Cuda && (subject.name == "cuda" || subject.name == "nvrtc");
}

} // namespace

bool lower_for_export(Program& program, CodeFormat format, const std::stop_token& stop) {
    const Target target = program.target;
    if (find_gpu_format(format)) {
        set_option(program.target, group_size_option, "1");
    }
    const bool is_lowered = lower_program(program, stop);
    program.target = target;
    return is_lowered;
}

void add_gpu_library(const Subject& subject, Package& package) {
    const GpuFormat& format = *find_gpu_format(subject.format);
    Program& program = subject.program;
    if (hides_header(subject)) {
        program.front.diagnostics.error({}, "the pipeline's header would hide CUDA's own {}.h", subject.name)
            .note({}, "--name gives it another name");
        return;
    }
    const Ir& ir = *program.pipeline().ir;
    const StmtId root = program.lowered->program;
    const source::KernelFile kernels = source::write_kernel_file(program.pipeline(), root, format.api,
                                                                 kernel_options(ir, program.target, true).floats);
    if (kernels.functions.empty()) {
        program.front.diagnostics
            .warning({}, "the pipeline launches no kernel for a target with {}, so all of it runs on the host",
                     format.feature)
            .note({}, "gpu_tile(...) or gpu_blocks(...) puts a stage on the device");
    }
    Listing listing = with_opening(subject, kernels.text);
    const KernelSource source{fmt::format("{}.{}", subject.name, format.extension), to_text(listing),
                              static_cast<int>(program.target.number(group_size_option))};
    package.files.push_back({source.file_name, source.text, std::move(listing)});

    LaunchWriter writer(ir, root, kernels.functions);
    const std::vector<std::string> headers = {subject.name + "_device.h", subject.name + "_kernels.h"};
    add_source_library(subject, package, {&writer, headers, "lw_device_hooks"});
    package.files.push_back({headers[0], device_runtime(subject, format)});
    package.files.push_back({headers[1], opening_comment(subject, "the kernels' arguments and text") + "\n" +
                                             kernel_tables(ir, kernels.functions, source)});
    package.cmake.push_back(fmt::format(fmt::runtime(format.cmake), subject.library_target));
}

} // namespace lw
