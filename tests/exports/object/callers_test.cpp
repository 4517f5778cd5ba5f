#include "tests/exports/object/libraries.h"

#include <gmock/gmock.h>

namespace lw::object_tests {
namespace {

using testing::HasSubstr;

/// Runs the body of `main`, which has an `input` of 65 by 32 ones and an `output` of 64 by 32.
Outcome call_brighten(const std::string& body, const std::string& before = "", const std::string& target = "host") {
    const Scratch scratch;
    export_library(scratch, "brighten", brighten, target);
    build_caller(scratch, std::string("#include \"brighten.h\"\n") + caller_support + before + R"(
        int main() {
            Image<uint8_t> input(65, 32);
            Image<uint16_t> output(64, 32);
            memset(input.data, 1, 65 * 32);)" +
                              body + "}");
    const Outcome outcome = run_shell(scratch, "./caller");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
}

TEST(ObjectCallers, GetResultsErrorsAndBounds) {
    const Outcome outcome = call_brighten(R"(
        CHECK(brighten(input, 3, output) == 0 && output(63, 31) == 6);
        uint8_t gain = 7;
        void* arguments[] = {&input.raw, &gain, &output.raw};
        CHECK(brighten_argv(arguments) == 0 && output(0, 0) == 14);

        halide_set_error_handler([](void*, const char* message) { puts(message); });
        Image<uint8_t> narrow(64, 32);
        CHECK(brighten(narrow, 3, output) == halide_error_code_access_out_of_bounds);
        CHECK(brighten(output, 3, output) == halide_error_code_bad_type);
        CHECK(brighten(input, 101, output) == halide_error_code_param_too_large);
        CHECK(brighten(nullptr, 3, output) == halide_error_code_buffer_argument_is_null);
        CHECK(output(0, 0) == 14);

        narrow.raw.host = nullptr;
        output.dim[0].min = -5;
        CHECK(brighten(narrow, 3, output) == 0);
        CHECK(narrow.dim[0].min == -5 && narrow.dim[0].extent == 65 && narrow.dim[1].stride == 65);)");
    EXPECT_THAT(outcome.out, HasSubstr("'input'"));
    EXPECT_THAT(outcome.out, HasSubstr("101"));
}

TEST(ObjectCallers, ReadTheMetadataAndTheProfile) {
    const Outcome outcome = call_brighten(R"(
        const halide_filter_metadata_t* metadata = brighten_metadata();
        CHECK(metadata->version == 1 && metadata->num_arguments == 3 && !strcmp(metadata->name, "brighten"));
        const halide_filter_argument_t* argument = metadata->arguments;
        CHECK(argument[0].kind == halide_argument_kind_input_buffer && argument[0].dimensions == 2);
        CHECK(*argument[0].buffer_estimates[1] == 65 && *argument[0].buffer_estimates[3] == 32);
        CHECK(!strcmp(argument[1].name, "gain") && argument[1].type.code == halide_type_uint);
        CHECK(argument[1].scalar_def->u.u8 == 2 && argument[1].scalar_max->u.u8 == 100 && !argument[1].scalar_estimate);
        CHECK(argument[2].kind == halide_argument_kind_output_buffer && argument[2].type.bits == 16);

        brighten_set_profiler([](void*, const char* what, double ms) { printf("%s %d,", what, ms >= 0); }, nullptr);
        CHECK(brighten(input, 3, output) == 0);)");
    EXPECT_EQ(outcome.out, "pairs 1,output 1,");
}

TEST(ObjectCallers, ReplaceHandlersByDefiningThemAndGetTheirContext) {
    call_brighten(R"(
        CHECK(brighten(&context, input, 3, output) == 0 && output(5, 5) == 6 && held == 0 && context == 1);
        has_room = false;
        CHECK(brighten(&context, input, 3, output) == halide_error_code_out_of_memory && context == 102);)",
                  R"(
        int context = 0, held = 0;
        bool has_room = true;
        extern "C" void* halide_malloc(void* user_context, size_t bytes) {
            ++*(int*)user_context;
            held += has_room;
            return has_room ? aligned_alloc(128, (bytes + 127) / 128 * 128) : nullptr;
        }
        extern "C" void halide_free(void*, void* address) { --held; free(address); }
        extern "C" void halide_error(void* user_context, const char*) { *(int*)user_context += 100; })",
                  "host-user_context");
}

TEST(ObjectCallers, PassScalarsOfEveryType) {
    const Scratch scratch;
    export_library(scratch, "sum", R"(
        Param<bool> a("a"); Param<int8_t> b("b"); Param<uint16_t> c("c"); Param<int64_t> d("d");
        Param<float> e("e"); Param<double> f("f"); Param<int16_t> g("g"); Param<bool> h("h");
        Var x, y;
        Func sum("sum");
        sum(x, y) = select(a && !h, d + b + c + g + cast<int64_t>(e * f), cast<int64_t>(0));
        sum.compile_to_static_library("sum", {a, b, c, d, e, f, g, h}, "sum");)");
    build_caller(scratch, std::string("#include \"sum.h\"\n") + caller_support + R"(
        int main() {
            Image<int64_t> output(1, 1);
            CHECK(sum(true, -3, 60000, 1LL << 40, 2.5f, 4.0, -500, false, output) == 0);
            CHECK(output(0, 0) == (1LL << 40) - 3 + 60000 - 500 + 10);
        })");
    must_run(scratch, "./caller");
}

TEST(ObjectCallers, NeedNoChangeIfWrittenForHalide) {
    const std::optional<std::string> headers = halide_headers();
    if (!headers) {
        GTEST_SKIP() << "Halide's headers are not installed";
    }
    const Scratch scratch;
    export_library(scratch, "brighten", brighten);
    build_caller(scratch, R"(
        #include "brighten.h"
        #include "HalideBuffer.h"
        int main() {
            halide_set_num_threads(3);
            Halide::Runtime::Buffer<uint8_t> input(nullptr, 0, 0);
            Halide::Runtime::Buffer<uint16_t> output(20, 10);
            brighten(input, 4, output);
            input.allocate();
            input.fill(5);
            const int status = brighten(input, 4, output);
            output.copy_to_host();
            halide_shutdown_thread_pool();
            return status == 0 && input.width() == 21 && output(19, 9) == 40 ? 0 : 1;
        })",
                 "-I" + *headers);
    must_run(scratch, "./caller");
}

} // namespace
} // namespace lw::object_tests
