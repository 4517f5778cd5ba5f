#include "engine/export/code/library/identifiers.h"
#include "engine/live/system/files.h"
#include "tests/exports/library/exporting.h"

#include <fmt/core.h>

namespace lw::library {
namespace {

/// As the header declares it, on one line.
std::string declaration_of(const Scratch& scratch, const std::string& name) {
    const std::string header = read_file(scratch.path(name + ".h"));
    const size_t begin = header.find("\nint " + name + "(") + 1;
    std::string text;
    for (const char c : header.substr(begin, header.find(';', begin) - begin)) {
        if (c != '\n' && (c != ' ' || (text.back() != ' ' && text.back() != '('))) {
            text += c;
        }
    }
    return text;
}

TEST(ExportedNames, AFunctionKeepsItsNameUnlessThatWouldDoHarm) {
    for (const char* name :
         {"blur", "halide_blur", "FFT", "RGB2gray", "box3x3", "sgemm_f32", "resize", "clahe", "test"}) {
        EXPECT_EQ(function_name_for(name).symbol, name);
        EXPECT_EQ(function_name_for(name).reason, "");
    }
    for (const std::string name : {"gamma", "main", "free", "exp", "read", "y1", "int", "template", "errno", "lw_call",
                                   "lw", "halide_malloc", "string", "math", "std", "NAN", "isnan"}) {
        EXPECT_EQ(function_name_for(name).symbol, "pipeline_" + name);
        EXPECT_NE(function_name_for(name).reason, "");
    }
    EXPECT_EQ(function_name_for("3d-blur").symbol, "pipeline_3d_blur");
    EXPECT_EQ(function_name_for("../f$1").symbol, "f_1");
    EXPECT_EQ(function_name_for("模糊").symbol, "pipeline");
    EXPECT_EQ(function_name_for("size_t").symbol, "pipeline_size_t_");
    EXPECT_EQ(function_name_for("a::class::gamma").symbol, "a_pipeline_class_gamma");
}

TEST(ExportedNames, AnyNameCompilesAndRuns) {
    const Scratch scratch;
    const auto sketch_of = [](std::string_view name) {
        return fmt::format(R"(Param<float> a("int"), b("errno"), c("a.0"), d("a_0"), e("größe"), f("*/ \"x\"\n??/");
Param<float> g("lw_arguments"), h("NULL"), i("2"), j("lw_call");
ImageParam in(Float(32), 1, "run");
Var x;
Func out("{}");
out(x) = in(x) + a + b + c + d + e + f + g + h + i + exp(j * x);
out.vectorize(x, 8);
)",
                           name);
    };
    EXPECT_TRUE(has_text(must_export(scratch, sketch_of("gamma")),
                         "the function is called 'pipeline_gamma', since 'gamma' belongs to the C library"));
    EXPECT_EQ(declaration_of(scratch, "pipeline_gamma"),
              "int pipeline_gamma(float int_, float errno_, float a_0_2, float a_0, float gr_e, float x, "
              "float lw_arguments_, float NULL_, float argument_2, float lw_call_, struct halide_buffer_t *run, "
              "struct halide_buffer_t *gamma)");
    must_export(scratch, sketch_of("3d-blur */"));
    EXPECT_EQ(must_export(scratch, sketch_of("add_f32x8")), "");
    const std::string caller = fmt::format(R"(#include <errno.h>
#include <math.h>
#include "add_f32x8.h"
#include "pipeline_3d_blur.h"
#include "pipeline_gamma.h"
{}
#define CALL(function) function(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, make(2, 32, 8, -1, -1), out)
int main(void) {{
    halide_buffer_t *out = make(2, 32, 8, -1, -1);
    printf("%d", CALL(add_f32x8) | CALL(pipeline_3d_blur) | CALL(pipeline_gamma));
    printf(" %g %s", ((float *)out->padding)[7], pipeline_gamma_metadata()->arguments[5].name);
}}
)",
                                           caller_helpers);
    for (const char* compiler : {"gcc -std=c11", "g++ -std=c++17 -x c++"}) {
        EXPECT_EQ(output_of_caller(scratch, caller, compiler), "0 47 */ \"x\"\n?\?/");
    }
}

TEST(ExportedNames, AProgramsCallGivesTheNameAndTheOrder) {
    const Scratch scratch;
    const std::string_view program = R"(#include "Halide.h"
using namespace Halide;
int main() {
    Param<uint8_t> offset("offset");
    ImageParam input(UInt(8), 1, "input"), spare(UInt(8), 1, "spare");
    Param<double> idle("idle");
    spare.dim(0).set_min(3);
    Var x;
    Func f("f");
    f(x) = input(x) + offset;
    f.compile_to_static_library("files", {input, idle, offset}, "brighter");
    std::vector<Argument> arguments{offset, input};
    Pipeline(f).compile_to_c("files.c", arguments, std::string("tools::again"));
    f.compile_to_object("files.o", {input}, get_host_target());
    input.set(Buffer<uint8_t>(4));
    f.realize({4});
}
)";
    must_export(scratch, program);
    EXPECT_EQ(declaration_of(scratch, "brighter"),
              "int brighter(struct halide_buffer_t *input, double idle, uint8_t offset, struct halide_buffer_t *f)");
    must_export(scratch, program, {"--pipeline", "2"});
    EXPECT_EQ(declaration_of(scratch, "tools_again"),
              "int tools_again(uint8_t offset, struct halide_buffer_t *input, struct halide_buffer_t *f)");
    must_export(scratch, program, {"--pipeline", "3"});
    EXPECT_EQ(declaration_of(scratch, "f"),
              "int f(struct halide_buffer_t *input, uint8_t offset, struct halide_buffer_t *f)");
    must_export(scratch, program, {"--pipeline", "4"});
    EXPECT_EQ(declaration_of(scratch, "f"),
              "int f(uint8_t offset, struct halide_buffer_t *input, struct halide_buffer_t *f)");
}

TEST(ExportedNames, TheHeaderServesCppWithoutHalide) {
    const Scratch scratch;
    const std::string_view sketch = R"(Param<int64_t> k("k", 7, Expr(INT64_MIN), 9);
Param<double> z("z", 0.0, -INFINITY, Expr(1e300));
Var x;
Func out("out");
out(x) = cast<float>(x + k + z);
)";
    must_export(scratch, sketch, {"--name", "a::b::shift"}, "cpp");
    must_export(scratch, sketch, {}, "cpp");
    scratch.write("source/caller.cpp", R"(#include "shift.h"
#include "out.h"
#include "shift.h"
#include <cstdio>

static_assert(a::b::shift_argument_info()[0].type == halide_type_of<int64_t>());
static_assert(out_argument_info()[2].type == halide_type_t(halide_type_float, 32));
static_assert(loopwright::out::name == "out" && loopwright::a_b_shift::arguments[2].dimensions == 1);

int main() {
    float values[3];
    halide_dimension_t shape[] = {{10, 3, 1}};
    halide_buffer_t buffer = {};
    buffer.host = reinterpret_cast<uint8_t *>(values);
    buffer.type = halide_type_of<float>();
    buffer.dimensions = 1;
    buffer.dim = shape;
    const int code = a::b::shift(5, 0.5, &buffer);
    printf("%d %g %g", code, values[2], out_metadata()->arguments[1].scalar_min->u.f64);
}
)");
    EXPECT_EQ(
        must_run(scratch, fmt::format("g++ -std=c++17 {} -I. source/caller.cpp *.cpp && ./a.out", strict_warnings)),
        "0 17.5 -inf");
}

} // namespace
} // namespace lw::library
