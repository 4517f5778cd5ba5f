#pragma once

#include "tests/exports/toolchain.h"

namespace lw {

/// A GPU format, and how the tests build its exports. OpenCL's run on the machine's driver. Those of CUDA and HIP run on
/// the mock in `mock/`, which executes their kernels on the processor once the real compiler has accepted them.
struct Api {
    std::string format;
    std::string extension;

    bool is_mocked() const { return format != "opencl"; }
    bool is_installed() const;
    /// The command that makes code for a GPU of a kernel file as it stands, and fails on a warning.
    std::string compile_kernels(const std::string& file) const;
};

const std::vector<Api>& gpu_apis();
void PrintTo(const Api& api, std::ostream* out);

std::string mock_file(const std::string& name);

/// Into the folder `out`, with `probe` for a name.
Outcome export_for(const Scratch& scratch, const Api& api, const std::string& source, std::vector<std::string> words);

struct BuildOptions {
    /// For the exported C and for the link.
    std::string flags;
    /// It takes `mock/caller.cc` for the program, and mocks the run-time compiler and OpenCL too.
    bool has_caller = false;
};

/// Makes `program` of the export in `out`.
void build_export(const Scratch& scratch, const Api& api, const BuildOptions& options = {});
/// Exports a source as an executable, and builds it.
void build_executable(const Scratch& scratch, const Api& api, const std::string& source,
                      std::vector<std::string> words = {});
Outcome run_export(const Scratch& scratch, std::vector<std::string> words);

/// Skips a test whose API is not installed.
class ApiTest : public testing::TestWithParam<Api> {
protected:
    void SetUp() override;

    const Api& api() const { return GetParam(); }

    Scratch scratch;
};

} // namespace lw
