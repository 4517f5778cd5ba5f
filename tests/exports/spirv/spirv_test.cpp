#include "app/files/npy.h"
#include "engine/export/code/code_export.h"
#include "engine/live/program.h"
#include "engine/live/system/files.h"
#include "tests/exports/spirv/described_host.h"
#include "tests/exports/toolchain.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SpirvExport : public testing::Test {
protected:
    SpirvExport() { setenv("LOOPWRIGHT_VALIDATE", "1", 1); }
    ~SpirvExport() override { unsetenv("LOOPWRIGHT_VALIDATE"); }

    static ExportedCode exported(const std::string& path, const std::string& text) {
        return export_code({.document = {.path = path, .text = text}, .format = CodeFormat::Spirv, .name = "it"});
    }

    /// Gives the path of the description.
    std::string write(const ExportedCode& code) {
        EXPECT_FALSE(code.files.empty()) << code.program->front.diagnostics.all().back().message;
        write_exported(code, scratch_.path("out"));
        return scratch_.path("out/it.json");
    }

    Scratch scratch_;
};

class SpirvCase : public SpirvExport, public testing::WithParamInterface<std::filesystem::path> {};

TEST_P(SpirvCase, IsValidAndRunsFromItsDescriptionAlone) {
    const std::string description = write(exported(GetParam(), read_file(GetParam())));
    must_run(scratch_, "for module in out/*.spv; do spirv-val --target-env vulkan1.1 $module || exit; done");
    const StoredArrays stored = stored_for_gpu(GetParam());
    std::map<std::string, std::shared_ptr<Array>> arrays;
    for (const auto& [key, bytes] : stored) {
        const SharedArray array = decode_npy(bytes);
        auto& own = arrays[key.substr(key.find('.') + 1)] = std::make_shared<Array>(array->type(), array->shape());
        std::memcpy(own->data(), array->data(), key.starts_with("in.") ? array->bytes() : 0);
    }
    described::run(description, arrays);
    for (const auto& [key, bytes] : stored) {
        expect_same(key, *arrays.at(key.substr(key.find('.') + 1)), *decode_npy(bytes), slack_of(GetParam()));
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, SpirvCase, testing::ValuesIn(spread_of(gpu_pipelines(), 3)), case_name);

TEST_F(SpirvExport, DescribesChecksPrintsConstantsAndStagesOnTheHost) {
    const ExportedCode code = exported("", R"(
        ImageParam in(Int(32), 1, "in"); Param<int8_t> k("k"); Var x, xo, xi; Func table("table"), out("out");
        Buffer<int> offsets(2); offsets(0) = 100; offsets(1) = 200;
        table(x) = in(x) * k;
        out(x) = require(table(x) < 50, table(x), "too much") + offsets(x % 2) + print_when(x == 1, 0, "one");
        table.compute_root().vectorize(x, 2);
        out.gpu_tile(x, xo, xi, 4);)");
    EXPECT_THAT(code.program->front.diagnostics.all().back().message, HasSubstr("'table' runs on the CPU"));
    const std::string description = write(code);
    const auto input = array_of(Type::index(), {{0, 5}}, {1, 2, 3, 4, 5});
    const auto output = array_of(Type::index(), {{0, 5}}, {0, 0, 0, 0, 0});
    EXPECT_THAT(described::run(description, {{"in", input}, {"out", output}}, {{"k", -2}}),
                testing::Contains(HasSubstr("one")));
    EXPECT_THAT(values_of(*output), ElementsAre(98, 196, 94, 192, 90));
    EXPECT_THAT([&] { described::run(description, {{"in", input}, {"out", output}}, {{"k", 10}}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("too much")));
    const auto short_input = array_of(Type::index(), {{0, 4}}, {1, 2, 3, 4});
    EXPECT_THAT([&] { described::run(description, {{"in", short_input}, {"out", output}}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("too small")));
}

TEST_F(SpirvExport, DescribesLaunchesInLoopsAndForks) {
    const std::string description = write(exported("", R"(
        Var x, y, xo, xi; Func rows("rows"), out("out");
        rows(x, y) = x + 10 * y;
        out(x, y) = rows(x, y) + rows(x, y + 1);
        out.split(x, xo, xi, 2).gpu_blocks(xo).gpu_threads(xi);
        rows.store_root().compute_at(out, y).async();)"));
    EXPECT_THAT(read_file(description), HasSubstr(R"("do": "fork")"));
    const auto output = array_of(Type::index(), {{0, 2}, {0, 6}}, std::vector<double>(12));
    described::run(description, {{"out", output}});
    EXPECT_THAT(values_of(*output), ElementsAre(10, 12, 30, 32, 50, 52, 70, 72, 90, 92, 110, 112));
}

TEST_F(SpirvExport, NamesFilesAfterStagesAndReplacesItsOwn) {
    const ExportedCode code = exported("", R"(
        Var x, xo, xi; Func a("../a \"b\""), b("___A__B_");
        a(x) = x; b(x) = a(x); b(x) += 1;
        a.compute_root().gpu_tile(x, xo, xi, 4); b.gpu_tile(x, xo, xi, 4); b.update().gpu_tile(x, xo, xi, 4);)");
    std::vector<std::string> names;
    std::ranges::transform(code.files, std::back_inserter(names), &ExportedFile::name);
    EXPECT_THAT(names,
                ElementsAre("it.___a__b_.comp", "it.___A__B_.2.comp", "it.___A__B_.update0.comp", "it.json",
                            "it.___a__b_.spv", "it.___A__B_.2.spv", "it.___A__B_.update0.spv", "CMakeLists.txt"));
    EXPECT_EQ(to_text(code.files[0].listing.value()), code.files[0].bytes);
    write(code);
    const auto description = nlohmann::json::parse(read_file(write(code)));
    EXPECT_EQ(description["version"], 1);
    EXPECT_EQ(description["kernels"][0]["stages"][0], "../a \"b\"");
    must_run(scratch_, "glslangValidator -V --target-env vulkan1.1 out/it.___a__b_.comp -o again.spv");
}

TEST_F(SpirvExport, NeedsAKernelAndHasNoProgram) {
    const std::string source = scratch_.write("plain.sketch", "Var x; Func f; f(x) = x;");
    const Outcome plain = run_loopwright(scratch_, {"export", source, "--to", "spirv", "--output", "out"});
    EXPECT_EQ(plain.status, 1);
    EXPECT_THAT(plain.err, HasSubstr("there is no kernel to export"));
    EXPECT_EQ(
        run_loopwright(scratch_, {"export", source, "--to", "spirv", "--form", "server", "--output", "out"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(scratch_.path("out")));
}

} // namespace
} // namespace lw
