#include "engine/backend/llvm/listings.h"
#include "engine/backend/llvm/processors.h"
#include "engine/lower/lower.h"
#include "tests/unit/backend/harness.h"

#include <gmock/gmock.h>

namespace lw::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* scaled_rows = R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y");
Func row("row"), out("out");
row(x, y) = input(x, y) * input(x, y) + input(x, y + 1);
out(x, y) = row(x, y) / row(x + 1, y) + sin(row(x, y));
out.bound(x, 0, 256).vectorize(x, 16);
row.compute_at(out, y).vectorize(x, 16, TailStrategy::GuardWithIf);
)";

Target target_of(std::string_view text) {
    describe_processors();
    const ParsedTarget parsed = parse_target(text);
    if (!parsed.target) {
        throw std::runtime_error(parsed.error);
    }
    return *parsed.target;
}

/// A document that is read for one target.
struct Targeted {
    Targeted(const std::string& text, std::string_view spelling)
        : target(target_of(spelling)), front(read_document({.path = "test.cpp", .text = text, .target = target})) {
        if (!front.pipeline) {
            throw std::runtime_error(front.diagnostics.all().front().message);
        }
        lowered = lower(*front.pipeline, front.diagnostics).value();
    }

    Listing llvm() const { return list_llvm(*front.pipeline, lowered, front.sources, target); }
    Listing assembly() const { return list_assembly(*front.pipeline, lowered, front.sources, target); }

    Target target;
    FrontResult front;
    Lowered lowered;
};

std::string llvm_for(std::string_view target) {
    return to_text(Targeted(scaled_rows, target).llvm(), ";");
}

std::string assembly_for(std::string_view target) {
    return to_text(Targeted(scaled_rows, target).assembly(), ";");
}

TEST(TargetOptions, ProcessorAttributesAndWidthChooseTheInstructions) {
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=nehalem"), AllOf(HasSubstr("mulps"), Not(HasSubstr("ymm"))));
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=haswell"), AllOf(HasSubstr("vfmadd"), Not(HasSubstr("zmm"))));
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=haswell -mattr=-fma"), Not(HasSubstr("vfmadd")));
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=haswell -mattr=+avx512f"), HasSubstr("zmm"));
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=skylake-avx512"), HasSubstr("zmm"));
    EXPECT_THAT(assembly_for("x86-64-linux -mcpu=skylake-avx512 -vector-width=256"), Not(HasSubstr("zmm")));
    EXPECT_NE(assembly_for("x86-64-linux-avx2-tune_k8"), assembly_for("x86-64-linux-avx2"));
}

TEST(TargetOptions, TripleAndArchitectureChooseTheBackEnd) {
    EXPECT_THAT(assembly_for("llvm -march=aarch64"), HasSubstr("fmla"));
    EXPECT_THAT(assembly_for("llvm -mtriple=riscv64-linux-gnu -mattr=+v"), HasSubstr("vsetivli"));
    EXPECT_THAT(assembly_for("llvm -mtriple=x86_64-apple-darwin"), HasSubstr("_sinf"));
    EXPECT_THAT(assembly_for("arm-64-linux-sve2-vector_bits_512"), ContainsRegex("z[0-9]+\\.s"));
}

TEST(TargetOptions, CallingConventionsMoveTheArgumentsOfCalls) {
    EXPECT_THAT(assembly_for("riscv-64-linux -mabi=lp64d"), Not(HasSubstr("fmv.x.w")));
    EXPECT_THAT(assembly_for("riscv-64-linux -mabi=lp64"), ContainsRegex("fmv.(x.w|w.x)"));
    EXPECT_THAT(assembly_for("arm-32-linux -mfloat-abi=hard"), Not(ContainsRegex("vmov +r0, s")));
    EXPECT_THAT(assembly_for("arm-32-linux -mfloat-abi=soft"), ContainsRegex("vmov +r0, s"));
}

TEST(TargetOptions, FastMathFlagsReachTheCodeUnlessFloatsAreStrict) {
    EXPECT_THAT(llvm_for("host"), HasSubstr("fmul nsz contract <"));
    EXPECT_THAT(llvm_for("host -fast-math"), HasSubstr("fmul reassoc nnan ninf nsz arcp contract <"));
    EXPECT_THAT(llvm_for("host -fast-math -fast-math-nnan=false"), HasSubstr("fmul reassoc ninf nsz"));
    for (const std::string flag : {"nnan", "ninf", "arcp", "reassoc"}) {
        EXPECT_THAT(llvm_for("host -fast-math-nsz=false -fast-math-" + flag),
                    HasSubstr("fmul " + flag + " contract <"));
    }
    EXPECT_THAT(llvm_for("host-strict_float -fast-math"), HasSubstr("fmul <"));
    EXPECT_THAT(assembly_for("x86-64-linux-avx2 -fast-math-contract=false"), Not(HasSubstr("vfmadd")));
    EXPECT_THAT(assembly_for("x86-64-linux-avx2 -fast-math"), HasSubstr("vrcpps"));
}

TEST(TargetOptions, EachLevelGivesOtherCode) {
    std::set<std::string> codes;
    for (const std::string level : {"0", "1", "2", "3"}) {
        codes.insert(to_text(Targeted(workload("matmul"), "x86-64-linux-avx2 -opt-level=" + level).assembly(), ";"));
    }
    EXPECT_EQ(codes.size(), 4);
}

TEST(TargetOptions, WorkspaceAlignmentHoldsOnTheStack) {
    EXPECT_THAT(llvm_for("host"), ContainsRegex("alloca \\[10[0-9]+ x i8\\], align 64"));
    EXPECT_THAT(llvm_for("host -workspace-byte-alignment=512"), ContainsRegex("alloca \\[10[0-9]+ x i8\\], align 512"));
}

TEST(TargetOptions, NoneChangesAResult) {
    // Our exp, log, casts and division of integers are made of roundings that fast-math must leave alone.
    Document document(R"(ImageParam input(Float(32), 2, "input");
        Var x("x"), y("y");
        Func out("out");
        Expr v = input(x, y);
        Expr divisor = cast<int16_t>(x % 50 + 1);
        out(x, y) = {exp(v * 20) / 1e6f, log(v + 1), pow(v + 1, 3.5f), cast<int16_t>(y * divisor) / divisor,
                     cast<int>(cast<float>(x) * 1e8f)};
        out.vectorize(x, 16);)");
    const Arguments arguments = document.arguments({{0, 64}, {0, 64}});
    for (const char* text :
         {"host -fast-math", "host -fast-math -opt-level=3", "host -opt-level=0", "host -opt-level=1",
          "host -mcpu=native -vector-width=128 -workspace-byte-alignment=4096"}) {
        EXPECT_EQ(disagreement(document.pipeline(), document.lowered(), arguments, target_of(text)), "") << text;
    }
}

struct OtherMachine {
    const char* target;
    /// Of an instruction that only this architecture has.
    const char* pattern;
};

std::ostream& operator<<(std::ostream& out, const OtherMachine& machine) {
    return out << machine.target;
}

class OtherMachines : public testing::TestWithParam<OtherMachine> {};

TEST_P(OtherMachines, ShowEveryWorkloadInTheUsersNames) {
    for (const char* name : {"box_blur", "convolution", "corners", "demosaic", "equalize", "matmul", "pyramid_blend",
                             "recursive_blur", "sharpen", "stencil_chain"}) {
        SCOPED_TRACE(name);
        const Targeted document(workload(name), GetParam().target);
        EXPECT_THAT(to_text(document.llvm(), ";"), HasSubstr("define i32"));
        const Listing listing = document.assembly();
        const std::string text = to_text(listing, ";");
        EXPECT_THAT(text, AllOf(ContainsRegex(GetParam().pattern), HasSubstr(".entry:"), HasSubstr(", line ")));
        for (const Listing::Line& line : listing.lines) {
            ASSERT_THAT(line.text, Not(ContainsRegex("tmp[0-9]+:|func_|\\.loc|\\.cfi|//|;|%bb|Spill")));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, OtherMachines,
                         testing::Values(OtherMachine{"arm-64-linux", "v[0-9]+\\.[0-9]+[bhs]"},
                                         OtherMachine{"arm-64-osx", "v[0-9]+\\.[0-9]+[bhs]|\\.[0-9]+[bhs] +v[0-9]"},
                                         OtherMachine{"arm-32-linux", "vld1"}, OtherMachine{"riscv-64-linux", "addi "},
                                         OtherMachine{"wasm-32-wasmrt", "local.get"},
                                         OtherMachine{"x86-32-linux", "\\[esp"},
                                         OtherMachine{"x86-64-windows-avx2", "ymm"}));

} // namespace
} // namespace lw::test
