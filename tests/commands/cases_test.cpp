// Runs every case through the program. GPU schedules also run on Vulkan and in the interpreter.

#include "app/files/npy.h"
#include "engine/front/front.h"
#include "engine/ir/kernel.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"
#include "engine/lower/lower.h"
#include "engine/runtime/interpreter.h"
#include "tests/stored/cases.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace lw {
namespace {

namespace fs = std::filesystem;

CaseRunner run_with(const fs::path& source, std::vector<std::string> words) {
    words.insert(words.begin(), {"run", source});
    return [words](const Scratch& scratch, std::vector<std::string> files) {
        files.insert(files.begin(), words.begin(), words.end());
        return run_loopwright(scratch, files);
    };
}

void expect_marked_error(const fs::path& source, const CaseMark& mark) {
    const Scratch scratch;
    const Outcome outcome = run_loopwright(scratch, {"run", source});
    EXPECT_EQ(outcome.status, 1);
    const std::string place = source.string() + ":" + std::to_string(mark.line) + ":";
    const auto blames_it = [&](std::string_view line) {
        const size_t message = line.find(": error: ");
        return line.starts_with(place) && line.find(mark.text, message) != std::string_view::npos;
    };
    EXPECT_TRUE(std::ranges::any_of(split_at(outcome.err, "\n"), blames_it))
        << "no error on line " << mark.line << " names '" << mark.text << "':\n"
        << outcome.err;
}

using Case = testing::TestWithParam<fs::path>;

TEST_P(Case, AgreesWithHalide) {
    const std::string text = read_file(GetParam());
    if (const std::optional<CaseMark> error = find_mark(text, "// error:")) {
        expect_marked_error(GetParam(), *error);
        return;
    }
    expect_stored_result(GetParam(), stored_arrays(GetParam()), run_with(GetParam(), words_of_case(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(, Case, testing::ValuesIn(cpu_pipelines()), case_name);

using Workload = testing::TestWithParam<fs::path>;

// Its stored result is of a small, awkward size, which must follow from that of its inputs.
TEST_P(Workload, AgreesWithHalide) {
    expect_stored_result(GetParam(), stored_arrays(GetParam()), run_with(GetParam(), {}));
}

INSTANTIATE_TEST_SUITE_P(, Workload, testing::ValuesIn(pipelines_under("tests/bench/workloads")), case_name);

Buffer buffer_over(const Array& array) {
    std::vector<Buffer::Dimension> dimensions;
    dimensions.reserve(array.shape().size());
    for (const Axis& axis : array.shape()) {
        dimensions.push_back({axis.min, axis.extent});
    }
    make_dense(dimensions);
    return {array.type(), std::move(dimensions), const_cast<std::byte*>(array.data())};
}

struct GpuSchedule : testing::TestWithParam<fs::path> {
    // Any report of the validation layers, which also put each module to spirv-val, then fails the run.
    void SetUp() override { setenv("LOOPWRIGHT_VALIDATE", "1", 1); }
    void TearDown() override { unsetenv("LOOPWRIGHT_VALIDATE"); }
};

TEST_P(GpuSchedule, AgreesWithHalideOnVulkan) {
    const StoredArrays stored = stored_for_gpu(GetParam());
    expect_stored_result(GetParam(), stored,
                         run_with(GetParam(), {"--target", "host-vulkan", "--extents", extents_on_gpu(GetParam())}));
}

// Unlike a software device, the interpreter notices a missing barrier or copy.
TEST_P(GpuSchedule, AgreesWithHalideInTheInterpreter) {
    FrontResult front = read_document(
        {.path = GetParam(), .text = read_file(GetParam()), .target = parse_target("host-vulkan").target.value()});
    ASSERT_TRUE(front.pipeline);
    const Ir& ir = *front.pipeline->ir;
    const std::optional<Lowered> lowered = lower(*front.pipeline, front.diagnostics, {.verify = true});
    ASSERT_TRUE(lowered) << front.diagnostics.all().back().message;
    EXPECT_FALSE(kernels_in(ir, lowered->program).empty());

    const StoredArrays stored = stored_for_gpu(GetParam());
    std::map<std::string, SharedArray> arrays;
    Arguments arguments;
    for (const BufferInput& input : front.pipeline->buffer_inputs) {
        const std::string& name = ir.buffers[input.buffer].name;
        arguments.buffers[input.buffer] = buffer_over(*(arrays[name] = decode_npy(stored.at("in." + name))));
    }
    for (const ScalarInput& scalar : front.pipeline->scalar_inputs) {
        arguments.scalars[scalar.var] = scalar.estimate ? *scalar.estimate : scalar.initial.value();
    }
    std::map<std::string, SharedArray> expected;
    for (const Output& output : front.pipeline->outputs) {
        for (const BufferId id : output.buffers) {
            const std::string& name = ir.buffers[id].name;
            const Array& want = *(expected[name] = decode_npy(stored.at("out." + name)));
            arguments.buffers[id] = buffer_over(*(arrays[name] = std::make_shared<Array>(want.type(), want.shape())));
        }
    }
    Interpreter(ir).run(lowered->program, arguments);
    for (const auto& [name, want] : expected) {
        expect_same(name, *arrays.at(name), *want, slack_of(GetParam()));
    }
}

INSTANTIATE_TEST_SUITE_P(, GpuSchedule, testing::ValuesIn(gpu_pipelines()), case_name);

} // namespace
} // namespace lw
