#include "tests/exports/gpu/apis.h"

#include "engine/live/system/files.h"

#include <fmt/format.h>

#include <regex>

namespace lw {
namespace {

constexpr std::string_view cuda_root = "\"$(dirname \"$(command -v nvcc)\")/..\"";
constexpr std::string_view rocm_bitcode = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";

std::string headers_of(const Api& api) {
    return api.format == "cuda" ? fmt::format("-isystem {}/include", cuda_root) : "";
}

/// The object file of a part of the mock, which is compiled once for all the tests in a process.
std::string mock_object(const Api& api, const std::string& part, const std::string& flags = "") {
    static const Scratch objects;
    const std::string path = objects.path(part + flags + ".o");
    if (!std::filesystem::exists(path)) {
        must_run(objects, fmt::format("c++ -std=c++20 -c {} {} {} -o {}", headers_of(api), flags,
                                      mock_file(part + ".cc"), path));
    }
    return path;
}

/// The sources and the libraries that stand in for the driver.
std::string mock_of(const Scratch& scratch, const Api& api, bool mocks_compiler) {
    const std::string file = scratch.path("out/probe." + api.extension);
    const std::string text = read_file(file);
    const std::regex head("__global__ .*void (\\w+)\\(");
    std::string kernels;
    for (std::sregex_iterator match(text.begin(), text.end(), head); match != std::sregex_iterator(); ++match) {
        kernels += fmt::format("KERNEL({})", (*match)[1].str());
    }
    must_run(scratch, fmt::format("c++ -std=c++20 -c -w '-DKERNEL_FILE=\"{}\"' '-DKERNELS={}' {}", file, kernels,
                                  mock_file("kernels.cc")));
    const std::string compiler =
        api.format == "hip" ? "-lamdhip64" : fmt::format("-L{0}/lib64 -Wl,-rpath,{0}/lib64 -lnvrtc", cuda_root);
    return fmt::format("kernels.o {} {} {}", mock_object(api, "device"),
                       mock_object(api, api.format, mocks_compiler ? "-DMOCK_COMPILER" : ""),
                       mocks_compiler ? "" : compiler);
}

} // namespace

bool Api::is_installed() const {
    using std::filesystem::exists;
    if (format == "hip") {
        return has_program("clang-19") && exists("/usr/include/hip/hiprtc.h") && exists(rocm_bitcode);
    }
    return format == "cuda" ? has_program("nvcc") : exists("/usr/include/CL/cl.h") && exists("/etc/OpenCL/vendors");
}

std::string Api::compile_kernels(const std::string& file) const {
    if (format == "cuda") {
        return fmt::format("nvcc -cubin -Werror all-warnings {}", file);
    }
    if (format == "hip") {
        return fmt::format("clang-19 -x hip --offload-arch=gfx90a --rocm-path=/usr --rocm-device-lib-path={} "
                           "--cuda-device-only -O1 -c {} {}",
                           rocm_bitcode, strict_warnings, file);
    }
    return has_program("clang-19") ? fmt::format("clang-19 -cl-std=CL1.2 -fsyntax-only {} {}", strict_warnings, file)
                                   : "true";
}

const std::vector<Api>& gpu_apis() {
    static const std::vector<Api> apis = {{"cuda", "cu"}, {"hip", "hip"}, {"opencl", "cl"}};
    return apis;
}

void PrintTo(const Api& api, std::ostream* out) {
    *out << api.format;
}

std::string mock_file(const std::string& name) {
    return LOOPWRIGHT_SOURCE_DIR "/tests/exports/gpu/mock/" + name;
}

Outcome export_for(const Scratch& scratch, const Api& api, const std::string& source, std::vector<std::string> words) {
    words.insert(words.begin(), {"export", source, "--to", api.format, "--name", "probe", "--output", "out"});
    return run_loopwright(scratch, words);
}

void build_export(const Scratch& scratch, const Api& api, const BuildOptions& options) {
    const bool wraps_calls = options.has_caller && !api.is_mocked();
    must_run(scratch, fmt::format("cc -std=c11 -fopenmp -c {} {} {} {} out/*.c", strict_warnings, options.flags,
                                  headers_of(api), wraps_calls ? "-include " + mock_file("opencl.hh") : ""));
    const std::string caller = options.has_caller ? "-Iout " + mock_file("caller.cc") : "";
    const std::string ledger = options.has_caller || api.is_mocked() ? mock_object(api, "ledger") : "";
    must_run(scratch, fmt::format("c++ -std=c++20 -fopenmp {} probe*.o {} {} {} -o program", options.flags, caller,
                                  ledger, api.is_mocked() ? mock_of(scratch, api, options.has_caller) : "-lOpenCL"));
}

void build_executable(const Scratch& scratch, const Api& api, const std::string& source,
                      std::vector<std::string> words) {
    words.insert(words.end(), {"--form", "executable"});
    const Outcome exported = export_for(scratch, api, source, words);
    ASSERT_EQ(exported.status, 0) << exported.err;
    must_run(scratch, api.compile_kernels("out/probe." + api.extension));
    build_export(scratch, api);
}

Outcome run_export(const Scratch& scratch, std::vector<std::string> words) {
    Process process(scratch, std::move(words), scratch.path("program"));
    const int status = process.wait();
    return {status, process.out(), process.err()};
}

void ApiTest::SetUp() {
    if (!api().is_installed()) {
        GTEST_SKIP() << api().format << " is not installed";
    }
}

} // namespace lw
