// Kernels from documents: their text, their modules, and what they do on the device.

#include "engine/backend/vulkan/kernel_listings.h"
#include "engine/ir/kernel.h"
#include "tests/unit/backend/harness.h"
#include "tests/unit/backend/on_device.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace lw::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A sketch for the device, with the usual Vars.
class Shader {
public:
    explicit Shader(const std::string& text, const Target& target = vulkan_target())
        : target_(target), document("Var x, y, xo, yo, xi, yi;\n" + text, target) {}

    const Ir& ir() const { return *document.pipeline().ir; }
    std::string glsl() const { return to_text(list_glsl(document.pipeline(), document.lowered(), target_)); }
    CompiledKernels compile(KernelCompiler& compiler) const {
        return compiler.compile(ir(), document.lowered().program, target_, true);
    }
    KernelCode last_kernel() const {
        KernelCompiler compiler;
        return compile(compiler).kernels.back();
    }
    std::unique_ptr<Executable> executable() const {
        auto made = shared_jit().compile(document.pipeline(), document.lowered(), target_).executable;
        give_kernels(*made, ir(), document.lowered().program, target_);
        return made;
    }
    /// Against the interpreter.
    std::string disagreement(int64_t outputs, int64_t inputs) {
        return test::disagreement(document.pipeline(), document.lowered(),
                                  document.arguments({{0, outputs}}, {{0, inputs}}), target_, 1e-4);
    }

private:
    Target target_;

public:
    Document document;
};

const std::string two_blurs = R"(ImageParam in(UInt(16), 1);
Func first, second, third;
first(x) = in(x) + in(x + 1);
second(x) = first(x) + first(x + 1);
third(x) = second(x) * 3;
first.compute_root().gpu_tile(x, xo, xi, 16, TailStrategy::GuardWithIf);
second.compute_root().gpu_tile(x, xo, xi, 16, TailStrategy::GuardWithIf);
third.gpu_tile(x, xo, xi, 8);
)";

TEST(Shaders, OnlyChangedKernelsAreCompiledAgain) {
    KernelCompiler compiler;
    const CompiledKernels before = Shader(two_blurs).compile(compiler);
    ASSERT_EQ(before.kernels.size(), 3);
    EXPECT_EQ(before.cached, 0);
    EXPECT_EQ(Shader(replaced(two_blurs, "* 3", "* 5")).compile(compiler).compiled, 1);
    EXPECT_EQ(Shader(replaced(two_blurs, "in(UInt(16), 1)", "in(UInt(16), 1, \"other\")")).compile(compiler).compiled,
              0);
}

TEST(Shaders, AlikeKernelsShareAModule) {
    KernelCompiler compiler;
    const CompiledKernels compiled = Shader(workload("stencil_chain")).compile(compiler);
    ASSERT_EQ(compiled.kernels.size(), 10);
    // These four differ only in their names and in the width of their halo.
    for (const int kernel : {2, 3, 4}) {
        EXPECT_EQ(compiled.kernels[kernel].module, compiled.kernels[1].module);
    }
}

TEST(Shaders, EveryWorkloadGivesValidModules) {
    KernelCompiler compiler;
    for (const char* name : {"box_blur", "convolution", "corners", "demosaic", "equalize", "matmul", "pyramid_blend",
                             "recursive_blur", "sharpen", "stencil_chain"}) {
        const CompiledKernels compiled = Shader(workload(name)).compile(compiler);
        EXPECT_FALSE(compiled.kernels.empty()) << name;
        for (const KernelCode& code : compiled.kernels) {
            EXPECT_EQ(fault_in_module(code), "") << name;
        }
    }
}

TEST(Shaders, EveryLineKnowsWhereItCameFrom) {
    const Shader shader(two_blurs);
    for (const auto list : {list_glsl, list_spirv}) {
        const Listing listing = list(shader.document.pipeline(), shader.document.lowered(), vulkan_target(), {});
        for (const Listing::Line& line : listing.lines) {
            ASSERT_TRUE(line.stmt) << line.text;
            EXPECT_EQ(line.place, shader.ir()[line.stmt].site.place) << line.text;
        }
        const auto tripled = std::ranges::find_if(listing.lines, [](const Listing::Line& line) {
            return line.text.find("* 3u") != std::string::npos ||
                   (line.text.find("OpIMul") != std::string::npos && line.text.ends_with("%uint_3"));
        });
        ASSERT_NE(tripled, listing.lines.end());
        EXPECT_EQ(shader.document.pipeline().name_of(tripled->stage), "third");
        EXPECT_FALSE(tripled->tokens.empty());
        EXPECT_THAT(to_text(listing), HasSubstr("second"));
    }
}

TEST(Shaders, AnyNameStaysHarmless) {
    for (const std::string name : {"main", "mix", "select", "gl_Position", "vec4", "sampler2D", "uint8_t", "a__b", "9",
                                   "größe", "a b\\\\", "arguments", "sin_f32", "barrier", "VULKAN", "_2", "$0 {}"}) {
        const Shader shader(fmt::format(R"(ImageParam in(Float(32), 1, "{0}");
Param<float> gain("{0} ");
Var v("{0}"), w("{0}_2");
Func f("{0}."), out;
f(v) = select(in(v) > 0, sin(in(v)), gain);
out(v) = f(v) + f(v + 1);
out.gpu_tile(v, w, xi, 8);
f.compute_at(out, w).gpu_threads(v);)",
                                        name));
        EXPECT_NO_THROW(list_spirv(shader.document.pipeline(), shader.document.lowered(), vulkan_target())) << name;
    }
}

TEST(Shaders, SharedExpressionsAreWrittenOnce) {
    Shader shader(R"(ImageParam in(UInt(32), 1);
Expr e = in(x);
for (int i = 0; i < 60; i++) e = (e * e) ^ (e + 77);
Func out;
out(x) = e;
out.gpu_tile(x, xo, xi, 8);)");
    EXPECT_LT(shader.glsl().size(), 8000);
    EXPECT_EQ(shader.disagreement(16, 16), "");
}

TEST(Shaders, NarrowArithmeticAndWideScalarsAskForNoFeature) {
    const Shader shader(R"(ImageParam in(Int(32), 1);
Param<double> gain;
Func out;
out(x) = cast<float>(cast<uint8_t>(in(x)) * 3 + cast<int16_t>(x)) * cast<float>(sqrt(gain));
out.gpu_tile(x, xo, xi, 8);)");
    EXPECT_TRUE(shader.last_kernel().needs.empty());
}

TEST(Shaders, StrictFloatsAreNotFused) {
    const std::string text = "ImageParam in(Float(32), 1); Func out; out(x) = in(x) * in(x + 1) + in(x + 2);"
                             "out.gpu_tile(x, xo, xi, 8);";
    const auto spirv = [&](const char* spelling) {
        const Target target = *parse_target(spelling).target;
        const Shader shader(text, target);
        return to_text(list_spirv(shader.document.pipeline(), shader.document.lowered(), target));
    };
    EXPECT_THAT(spirv("host-vulkan"), Not(HasSubstr("NoContraction")));
    EXPECT_THAT(spirv("host-vulkan-strict_float"), HasSubstr("NoContraction"));
    EXPECT_THAT(spirv("host-vulkan -fast-math-contract=false"), HasSubstr("NoContraction"));
}

TEST(Shaders, AThreadsOwnStorageHasConstantIndices) {
    EXPECT_THAT(Shader(workload("matmul")).glsl(), Not(testing::ContainsRegex("dot\\[[^0-9]")));
    EXPECT_THAT(Shader(workload("box_blur")).glsl(), HasSubstr("row_sum[5] = "));
}

/// What the device gives for the sum of `i % 3` over nested loops of these extents, or its error.
std::string sum_on_device(int inner, int outer) {
    Shader shader(fmt::format(R"(RDom r(0, {}, 0, {});
Func out;
out(x) = sum((r.x + x) % 3 + r.y / 100000);
out.gpu_tile(x, xo, xi, 8);)",
                              inner, outer));
    const Arguments arguments = shader.document.arguments({{0, 8}});
    try {
        shader.executable()->run(arguments);
    } catch (const RunError& error) {
        return shader.ir()[error.stmt].as<For>() ? "cut short" : error.what();
    }
    return std::to_string(element(arguments.buffers.begin()->second, 0).payload);
}

TEST(Shaders, ALoopRunsToItsEndOrIsReported) {
    EXPECT_EQ(sum_on_device(63'000, 1), "63000");
    for (const auto& [inner, outer] : {std::pair{65'538, 1}, {300, 300}, {33'000, 2}, {3, 70'000}}) {
        EXPECT_THAT(sum_on_device(inner, outer), testing::AnyOf("cut short", std::to_string(inner * outer)));
    }
}

TEST(Shaders, AnUpdateThatFindsNoTurnsLeftIsReported) {
    Shader shader(R"(Param<int> turns;
RDom r(0, turns), thread(0, 8);
RVar ro, ri;
Func step, out;
step(x) = sum((r + x) / 100000) + 1;
out(x) = cast<uint16_t>(0);
out(0) += cast<uint16_t>(step(thread));
out.update().atomic().gpu_tile(thread, ro, ri, 8);)");
    const auto executable = shader.executable();
    Arguments arguments = shader.document.arguments({{0, 1}});
    for (int turns = 65'500; turns < 65'540; ++turns) {
        arguments.scalars[shader.document.pipeline().scalar_inputs[0].var] = Scalar::from_int(Type::index(), turns);
        try {
            executable->run(arguments);
            EXPECT_EQ(element(arguments.buffers.begin()->second, 0).payload, 8) << turns;
        } catch (const RunError&) {
            EXPECT_GT(turns, 65'510);
        }
    }
}

TEST(Shaders, AFailedCheckGivesItsValues) {
    Shader shader(R"(Func f, out;
f(x) = require(x != 5, x, "bad", cast<int8_t>(-x), cast<float>(x) / 2, cast<int64_t>(x) << 40);
out(x) = f(x) + f(x + 1);
out.gpu_tile(x, xo, xi, 8);
f.compute_at(out, xo).gpu_threads(x);)");
    const auto executable = shader.executable();
    EXPECT_THAT([&] { executable->run(shader.document.arguments({{0, 16}})); },
                testing::ThrowsMessage<RunError>(HasSubstr("bad -5 2.500000 5497558138880")));
    EXPECT_NO_THROW(executable->run(shader.document.arguments({{6, 16}})));
}

TEST(Shaders, PrintsArriveOrAreCounted) {
    Shader shader("Func out; out(x) = print_when(x > 5, x, \"is late\"); out.gpu_tile(x, xo, xi, 8);");
    const auto executable = shader.executable();
    std::vector<std::string> lines;
    executable->print_to([&](std::string_view line) { lines.emplace_back(line); });
    executable->run(shader.document.arguments({{0, 8}}));
    EXPECT_THAT(lines, testing::UnorderedElementsAre(HasSubstr("6 is late"), HasSubstr("7 is late")));
    executable->run(shader.document.arguments({{6, 32'000}}));
    EXPECT_THAT(lines.back(), HasSubstr("12000 more lines"));
}

TEST(Shaders, ConstantBuffersAreRead) {
    Shader shader(R"(Buffer<int16_t> table(5);
for (int i = 0; i < 5; i++) table(i) = 7 - i * i;
Func out;
out(x) = table(x % 5);
out.gpu_tile(x, xo, xi, 8);)");
    EXPECT_EQ(shader.disagreement(16, 16), "");
}

TEST(Shaders, SizesOfBlocksMayComeFromTheRun) {
    Shader shader(R"(ImageParam in(UInt(8), 1);
Func f, out;
f(x) = in(x) * 3;
out(x) = f(x) + f(x + 2);
out.split(x, xo, xi, max(in.width() / 4, 1)).gpu_blocks(xo).gpu_threads(xi);
f.compute_at(out, xo).gpu_threads(x);)");
    EXPECT_EQ(shader.last_kernel().specialization_constants.size(), 2);
    EXPECT_EQ(shader.disagreement(30, 32), "");
    EXPECT_EQ(shader.disagreement(101, 120), "");
}

std::string histogram(const std::string& type, const std::string& update, bool is_shared) {
    return fmt::format(
        R"(ImageParam in(UInt(8), 1);
RDom r(0, 256);
RVar ro, ri;
Func h, out;
h(x) = cast<{0}>(x + 1);
Expr bin = in(r) % 7, v = cast<{0}>(in(255 - r) % 50), old = h(bin);
h(bin) = {1};
out(x) = h(x);
out.bound(x, 0, 7).gpu_tile(x, xo, xi, 7);
{2})",
        type, update,
        is_shared ? "h.compute_at(out, xo).gpu_threads(x).update().atomic(true).split(r, ro, ri, 64).gpu_threads(ri);"
                  : "h.compute_root().update().atomic(true).gpu_tile(r, ro, ri, 32);");
}

class DeviceAtomics : public testing::TestWithParam<const char*> {};

TEST_P(DeviceAtomics, LoseNoUpdate) {
    for (const bool is_shared : {false, true}) {
        for (const char* update : {"old + v", "max(old, v)", "select(old < v, v, old)"}) {
            Shader shader(histogram(GetParam(), update, is_shared));
            EXPECT_EQ(shader.disagreement(7, 256), "") << update << (is_shared ? " in shared memory" : "");
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Shaders, DeviceAtomics,
                         testing::Values("int8_t", "uint16_t", "int32_t", "uint64_t", "float", "double"));

TEST(Shaders, AtomicsAreOneInstructionWhereTheDeviceHasIt) {
    EXPECT_THAT(Shader(histogram("int32_t", "old - v", false)).glsl(), Not(HasSubstr("atomicCompSwap")));
    const Shader floats(histogram("float", "old + v", false));
    EXPECT_THAT(floats.glsl(), HasSubstr("atomicAdd"));
    for (const KernelCode& code :
         KernelCompiler().compile(floats.ir(), floats.document.lowered().program, vulkan_target(), false).kernels) {
        EXPECT_EQ(fault_in_module(code), "");
        EXPECT_EQ(std::ranges::count(code.needs, DeviceFeature::FloatAtomicAdd, &KernelCode::Need::feature), 0);
    }
}

TEST(Shaders, AnAtomicMayReadOtherElements) {
    Shader shader(histogram("int32_t", "old + v * (h(7) - 7)", false));
    EXPECT_EQ(shader.disagreement(7, 256), "");
}

} // namespace
} // namespace lw::test
