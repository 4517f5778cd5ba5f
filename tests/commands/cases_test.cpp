// Runs every pipeline under tests/cases, tests/projects and tests/bench/workloads through the program. A case has
// Halide's inputs and outputs in a .npz beside it, or an `// error: word` mark on the line to blame. `// args:` gives
// its command line, and `// tolerance:` how far rounding may move an element. GPU schedules also run on Vulkan and in
// the interpreter.

#include "app/files/data_files.h"
#include "app/files/npy.h"
#include "engine/front/front.h"
#include "engine/ir/kernel.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"
#include "engine/lower/lower.h"
#include "engine/runtime/interpreter.h"
#include "tests/commands/process.h"

#include <gtest/gtest.h>
#include <zip.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lw {
namespace {

namespace fs = std::filesystem;

/// Of the largest expected magnitude: it leaves room for fused and reordered arithmetic.
constexpr double float_tolerance = 1e-4;

std::vector<fs::path> pipelines_under(const char* folder) {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::path(LOOPWRIGHT_SOURCE_DIR) / folder)) {
        if (entry.path().extension() == ".cpp") {
            found.push_back(entry.path());
        }
    }
    std::ranges::sort(found);
    return found;
}

/// The bytes of .npy files, by names such as `in.input` and `out.result`.
using StoredArrays = std::map<std::string, std::string>;

/// Those beside a pipeline.
StoredArrays stored_arrays(fs::path source, const char* extension = ".npz") {
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
        zip_open(source.replace_extension(extension).c_str(), ZIP_RDONLY, nullptr), zip_discard);
    StoredArrays arrays;
    for (zip_int64_t index = 0; archive && index < zip_get_num_entries(archive.get(), 0); index++) {
        zip_stat_t entry;
        zip_stat_index(archive.get(), index, 0, &entry);
        std::string& bytes = arrays[fs::path(entry.name).stem()] = std::string(entry.size, '\0');
        zip_file_t* file = zip_fopen_index(archive.get(), index, 0);
        EXPECT_EQ(zip_fread(file, bytes.data(), bytes.size()), std::ssize(bytes));
        zip_fclose(file);
    }
    return arrays;
}

struct Mark {
    int line = 0;
    std::string text;
};

std::optional<Mark> find_mark(const std::string& source, std::string_view mark) {
    const size_t at = source.find(mark);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const std::string_view before = std::string_view(source).substr(0, at);
    return Mark{static_cast<int>(std::ranges::count(before, '\n')) + 1,
                std::string(split_at(std::string_view(source).substr(at + mark.size()), "\n").front())};
}

void expect_same(const std::string& name, const Array& got, const Array& want, double slack) {
    ASSERT_EQ(to_string(got.type()), to_string(want.type())) << name;
    ASSERT_EQ(to_string(got.shape()), to_string(want.shape())) << name;
    double largest = 0;
    for (const double value : values_of(want)) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    for (int64_t offset = 0; offset < want.count(); offset++) {
        const Scalar a = got.get(offset);
        const Scalar b = want.get(offset);
        const bool close = b.type.is_float() && (std::abs(a.to_double() - b.to_double()) <= float_tolerance * largest ||
                                                 (std::isnan(a.to_double()) && std::isnan(b.to_double())));
        const bool within_slack = slack > 0 && std::abs(a.to_double() - b.to_double()) <= slack;
        ASSERT_TRUE(a == b || close || within_slack)
            << "element " << offset << " of " << name << " is " << to_binding(a) << ", not " << to_binding(b);
    }
}

double slack_of(const fs::path& source) {
    return std::stod(find_mark(read_file(source), "// tolerance:").value_or(Mark{0, "0"}).text);
}

void expect_stored_result(const fs::path& source, const StoredArrays& stored, std::vector<std::string> words) {
    const Scratch scratch;
    words.insert(words.begin(), {"run", source});
    std::map<std::string, SharedArray> expected;
    for (const auto& [key, bytes] : stored) {
        const std::string name = key.substr(key.find('.') + 1);
        words.push_back(name + "=" + scratch.path(name + ".npy"));
        if (key.starts_with("in.")) {
            scratch.write(name + ".npy", bytes);
        } else {
            expected[name] = decode_npy(bytes);
        }
    }
    ASSERT_FALSE(expected.empty()) << "no stored result";
    const Outcome outcome = run_loopwright(scratch, words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const auto& [name, want] : expected) {
        expect_same(name, *read_data_file(scratch.path(name + ".npy")).array, *want, slack_of(source));
    }
}

void expect_marked_error(const fs::path& source, const Mark& mark) {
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

std::string case_name(const testing::TestParamInfo<fs::path>& info) {
    return info.param.parent_path().filename().string() + "_" + info.param.stem().string();
}

using Case = testing::TestWithParam<fs::path>;

TEST_P(Case, AgreesWithHalide) {
    const std::string text = read_file(GetParam());
    if (const std::optional<Mark> error = find_mark(text, "// error:")) {
        expect_marked_error(GetParam(), *error);
        return;
    }
    const std::string arguments = find_mark(text, "// args:").value_or(Mark{0, "--extents estimate"}).text;
    std::vector<std::string> words;
    for (const std::string_view word : split_at(arguments, " ")) {
        if (!word.empty()) {
            // Further sources and include folders are named from the case's own folder.
            const fs::path file = GetParam().parent_path() / word;
            words.push_back(fs::exists(file) ? file.string() : std::string(word));
        }
    }
    expect_stored_result(GetParam(), stored_arrays(GetParam()), words);
}

/// Those that have only a GPU schedule are left to GpuSchedule.
std::vector<fs::path> cpu_pipelines() {
    std::vector<fs::path> found = pipelines_under("tests/cases");
    std::erase_if(found, [](const fs::path& path) {
        return path.parent_path().filename() == "gpu" && !find_mark(read_file(path), "has_gpu_feature");
    });
    // What lies in a folder of a project is one of its further sources.
    std::ranges::copy_if(pipelines_under("tests/projects"), std::back_inserter(found),
                         [](const fs::path& path) { return path.parent_path().filename() == "projects"; });
    return found;
}

INSTANTIATE_TEST_SUITE_P(, Case, testing::ValuesIn(cpu_pipelines()), case_name);

using Workload = testing::TestWithParam<fs::path>;

// Its stored result is of a small, awkward size, which must follow from that of its inputs.
TEST_P(Workload, AgreesWithHalide) {
    expect_stored_result(GetParam(), stored_arrays(GetParam()), {});
}

INSTANTIATE_TEST_SUITE_P(, Workload, testing::ValuesIn(pipelines_under("tests/bench/workloads")), case_name);

std::vector<fs::path> gpu_pipelines() {
    std::vector<fs::path> found;
    for (const char* folder : {"tests/cases/gpu", "tests/cases/gpu_apps", "tests/bench/workloads"}) {
        std::ranges::copy(pipelines_under(folder), std::back_inserter(found));
    }
    return found;
}

/// A GPU schedule that does not permit the usual size has a result of its own.
StoredArrays stored_for_gpu(const fs::path& source) {
    const StoredArrays own = stored_arrays(source, ".gpu.npz");
    return own.empty() ? stored_arrays(source) : own;
}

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
    std::string extents = "estimate";
    if (GetParam().parent_path().filename() == "workloads") {
        extents.clear();
        const SharedArray output = decode_npy(stored.lower_bound("out.")->second);
        for (const Axis& axis : output->shape()) {
            extents += (extents.empty() ? "" : ",") + std::to_string(axis.extent);
        }
    }
    expect_stored_result(GetParam(), stored, {"--target", "host-vulkan", "--extents", extents});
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
