// Documents with several pipelines, and host code that reads their results.

#include "tests/unit/front/reading.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What the whole of a sketch prints, and then the error that ends it early, if one does.
std::string printed_by_all(const std::string& code, FrontRequest request = {}) {
    request.pipeline = past_all_pipelines;
    const FrontResult result = read("Var x, y; Func f, g;\n" + code, std::move(request));
    for (const Diagnostic& diagnostic : result.diagnostics.all()) {
        if (!result.has_ended && diagnostic.severity == Severity::Error) {
            return result.printed + "error: " + diagnostic.message;
        }
    }
    return result.printed;
}

std::vector<std::string> input_names(const FrontResult& result) {
    const Pipeline& pipeline = result.pipeline.value();
    std::vector<std::string> names;
    names.reserve(pipeline.buffer_inputs.size() + pipeline.scalar_inputs.size());
    for (const BufferInput& input : pipeline.buffer_inputs) {
        names.push_back(pipeline.ir->buffers[input.buffer].name);
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        names.push_back((*pipeline.ir)[input.var].name);
    }
    return names;
}

/// Has one picture, `ramp.png`, of 3 × 1 bytes.
FrontRequest with_a_picture() {
    static constexpr std::array<std::byte, 3> bytes{std::byte{0}, std::byte{51}, std::byte{255}};
    const auto read_data = [](const std::string& path) -> std::optional<LoadedData> {
        if (path != "ramp.png") {
            return std::nullopt;
        }
        return LoadedData{Type::unsigned_int(8), {3, 1}, {std::shared_ptr<void>(), bytes.data()}};
    };
    return {.read_data = read_data};
}

TEST(Programs, ReadTheResultsOfEarlierPipelines) {
    for (const auto& [code, expected] : std::vector<Example>{
             {"f(x, y) = x + 10 * y; Buffer<int> b = f.realize({3, 2}); printf(\"%d %d\", b(2, 1), b.height());",
              "12 2"},
             {"f(x, y) = x + 10 * y; Buffer<int> b = f.realize({3, 2}); int* row = &b(0, 1); printf(\"%d\", row[2]);",
              "12"},
             {"Buffer<int> a(3); f(x) = a(x + 1); try { f.realize({3}); } catch (RuntimeError& e) { "
              "printf(\"caught\"); }",
              "caught"},
             {"f() = 2.5f; Buffer<float> b = f.realize(); printf(\"%g\", b());", "2.5"},
             {"f(x) = {x, x / 2.f}; Realization r = f.realize({4}); Buffer<float> b = r[1];"
              "printf(\"%zu %g\", r.size(), b(3));",
              "2 1.5"},
             {"f(x) = x; g(x) = -x; Realization r = Pipeline({f, g}).realize({3}); printf(\"%d\", r[1].as<int>()(2));",
              "-2"},
             {"f(x) = x * x; Buffer<int> b(2); b.set_min(-5); f.realize(b); printf(\"%d\", b(-4));", "16"},
             {"f(x) = 7; Buffer<int> b(4); b.fill(1); f.realize(b.cropped(0, 1, 2));"
              "printf(\"%d%d%d%d\", b(0), b(1), b(2), b(3));",
              "1771"},
             {"f(x) = x + 1; int cells[3] = {}; f.realize(Buffer<int>(cells)); printf(\"%d\", cells[2]);", "3"},
             {"f(x) = undef<int>(); f(1) += 5; Buffer<int> b(2); b.fill(3); f.realize(b); printf(\"%d %d\", b(0), "
              "b(1));",
              "3 8"},
             {"RDom r(0, 5); printf(\"%d\", evaluate<int>(sum(r * r)));", "30"},
             {"RDom r(0, 5); int at, top; evaluate(argmax(r * (4 - r)), &at, &top); printf(\"%d %d\", at, top);",
              "2 4"},
             {"ImageParam in(Int(32), 1); Param<int> k; f(x) = in(x) * k; Callable call = f.compile_to_callable({in, "
              "k});"
              "Buffer<int> a(2), b(2); a.fill(4); call(a, 3, b); printf(\"%d\", b(1));",
              "12"},
             {"ImageParam z(UInt(8), 1); Param<int> a; f(x) = z(x) + a;"
              "for (Argument one : f.infer_arguments()) printf(\"%s%d \", one.name.c_str(), one.is_buffer());",
              "z1 a0 "},
         }) {
        EXPECT_EQ(printed_by_all(code), expected) << code;
    }
}

TEST(Programs, GiveARunItsInputsAsTheyWereAtItsRealize) {
    EXPECT_EQ(printed_by_all(R"(
        Buffer<int> table(2), data(2);
        table.fill(10), data.fill(100);
        ImageParam in(Int(32), 1);
        Param<int> k;
        f(x) = table(x) + in(x) + k + 1000 * in.width();
        in.set(data), k.set(1);
        Buffer<int> first = f.realize({2});
        table(0) = 20, data(0) = 200, k.set(2);
        Buffer<int> second = f.realize({2});
        in.reset(), k.set(3), table.fill(0);
        printf("%d %d", second(0), first(0));)"),
              "2222 2111");
}

TEST(Programs, FollowALongChainOfRunsThatNobodyReadsOnTheWay) {
    EXPECT_EQ(printed_by_all(R"(
        ImageParam in(Int(32), 1);
        f(x) = in(x) + 1;
        Buffer<int> front(1), back(1);
        for (int turn = 0; turn < 3000; turn++) {
            in.set(front), f.realize(back), std::swap(front, back);
        }
        printf("%d", front(0));)"),
              "3000");
}

TEST(Programs, RunAnEarlierPipelineOnlyIfItsResultIsRead) {
    const std::string endless = "RDom r(0, 2000000000, 0, 2000000000); f(x) = sum(r.x + r.y + x);"
                                "Buffer<int> b = f.realize({4}); Tools::save_image(b, \"b.png\");";
    EXPECT_EQ(printed_by_all(endless + "printf(\"%d\", b.width());"), "4");
}

TEST(Programs, SayWhyAnEarlierPipelineHasNoResult) {
    for (const auto& [code, expected] : std::vector<Example>{
             {"Buffer<int> a(3); f(x) = a(x + 1); Buffer<int> b = f.realize({3}); b(0);", "reads outside 'a', at (3)"},
             {"ImageParam in(Int(32), 1); f(x) = in(x); Buffer<int> b = f.realize({3}); b(0);", "'in' is not set"},
             {"f(x) = require(x < 2, x, \"too far\"); Buffer<int> b = f.realize({3}); b(0);", "too far"},
             {"f(x) = x; f.realize({3}); f(x) += 1;", "cannot be updated after it has been realized"},
             {"f(x) = x; Buffer<float> b(3); f.realize(b);", "'f' has 1 dimensions of int32, but 'b' has 1 of float32"},
             {"f(x) = {x, x}; Buffer<int> b(3); f.realize(b);", "too few Buffers"},
             {"f(x) = {x, x}; Buffer<int> b = f.realize({3}); b(0);", "no elements"},
             {"f(x) = x; Realization r = f.realize({3}); r[1];", "it has no Buffer 1"},
         }) {
        EXPECT_THAT(printed_by_all(code), HasSubstr(expected)) << code;
    }
}

TEST(Programs, ListTheirPipelinesAfterTheGenerators) {
    const std::string text = generator_with("", "output(x, y) = input(x, y);") + R"(
        int main() {
            Var x; Func f, g;
            f(x) = x; g(x) = x;
            Buffer<int> b(4); b.set_min(2);
            f.realize(b);
            g.compile_jit();
            g.compile_to_file("g", {});
        })";
    const FrontResult all = read(text, {.pipeline = past_all_pipelines});
    EXPECT_TRUE(all.has_ended);
    ASSERT_EQ(all.pipelines.size(), 2);
    EXPECT_EQ(all.pipelines[1].call, "compile_to_file");
    EXPECT_EQ(read(text).pipeline.value().name, all.generators.at(0));
    EXPECT_THAT(read(text, {.pipeline = 2}).pipeline.value().outputs.at(0).realized, ElementsAre(FieldsAre(2, 4)));
    EXPECT_EQ(read(text, {.pipeline = 3}).pipeline.value().name, "g");
    EXPECT_THAT(errors_in(text, {.pipeline = 4}), HasSubstr("the document has 3"));
}

TEST(Programs, KeepOnlyTheInputsAndNamesOfTheChosenPipeline) {
    const std::string text = R"(
        Var x, xo, xi;
        for (int turn = 0; turn < 2; turn++) {
            ImageParam in(UInt(8), 1, "in"), tied(UInt(8), 1, "tied"), idle(UInt(8), 1, "idle");
            Param<int> factor("factor"), fast("fast"), unused("unused");
            Func wide("wide"), out("out");
            wide(x) = in(x); out(x) = wide(x);
            in.dim(0).set_extent(tied.width());
            idle.dim(0).set_min(unused);
            out.split(x, xo, xi, factor).specialize(fast > 0);
            out.realize({8});
        })";
    const FrontResult second = read(text, {.pipeline = 2});
    EXPECT_THAT(input_names(second), ElementsAre("in", "tied", "factor", "fast"));
    const Pipeline& pipeline = second.pipeline.value();
    EXPECT_EQ(pipeline.funcs[producers_of(pipeline, pipeline.outputs[0].func).at(0)].name, "wide");
    EXPECT_THAT(input_names(read(text)), ElementsAre("in", "tied", "idle", "factor", "fast", "unused"));
}

TEST(Programs, RunOnTheValueThatWasSetAndNotOnTheEstimate) {
    const FrontResult result =
        read("Var x; Func f; Param<int> k; k.set_estimate(9); f(x) = k; k.set(4); f.realize({1});");
    EXPECT_FALSE(result.pipeline.value().scalar_inputs.at(0).estimate);
    EXPECT_EQ(result.pipeline.value().scalar_inputs.at(0).initial.value().payload, 4);
}

TEST(Programs, LetAGeneratorWorkOutATable) {
    const FrontResult result = read(generator_with("", R"(
        Func square; square(x) = x * x;
        Buffer<int> table = square.realize({4});
        printf("%d", table(3));
        output(x, y) = input(x, y) + table(clamp(x, 0, 3));)"));
    EXPECT_EQ(result.printed, "9");
    EXPECT_TRUE(result.pipeline);
    EXPECT_THAT(result.pipelines, IsEmpty());
}

TEST(Programs, LoadImagesBesideTheDocumentAndSaveNone) {
    for (const auto& [code, expected] : std::vector<Example>{
             {R"(Buffer<uint8_t> b = Tools::load_image("ramp.png"); printf("%d %d", b.width(), b(1, 0));)", "3 51"},
             {R"(Buffer<float> b = Tools::load_and_convert_image("ramp.png"); printf("%g", b(1, 0));)", "0.2"},
             {R"(Buffer<uint16_t> b = Tools::load_and_convert_image("ramp.png"); printf("%d", b(1, 0));)", "13107"},
             {R"(Runtime::Buffer<uint8_t> b; printf("%d", Tools::load("none.png", &b));)", "0"},
             {R"(Buffer<uint8_t> b(1, 1); b.fill(9); Tools::save_image(b, "ramp.png"); b.fill(1);
                 Buffer<uint8_t> again = Tools::load_image("ramp.png"); printf("%d", again(0, 0));)",
              "9"},
             {R"(Tools::load_image("none.png");)", "error: there is no image 'none.png'"},
         }) {
        EXPECT_EQ(printed_by_all(code, with_a_picture()), expected) << code;
    }
    const FrontResult saving = read(R"(Buffer<uint8_t> b(1, 1); Tools::save_image(b, "b.png"); Func f; f() = 1;)");
    EXPECT_THAT(saving.diagnostics.all().at(0).message, HasSubstr("'b.png' is not written"));
    EXPECT_EQ(saving.diagnostics.all().at(0).severity, Severity::Notice);
}

TEST(Programs, KnowTheSettingsOfTheToolHeaders) {
    EXPECT_EQ(printed_by_all(R"(
        f(x) = x;
        Halide::Trace::FuncConfig config;
        config.pos = {10, 20}; config.pos.y += 1; config.max = 255;
        config.labels = {{"first"}, {"second", {0, 4}}}; config.strides = {{1, 0}, {0, 1}};
        f.add_trace_tag(config.to_trace_tag());
        int calls = 0;
        double best = Tools::benchmark(10, 10, [&] { calls++; });
        best += Tools::benchmark([&] { calls++; });
        printf("%d %zu %d", config.pos.y, config.labels.size(), calls);)"),
              "21 2 2");
}

TEST(Programs, WriteWhatTutorialsWrite) {
    for (const auto& [code, expected] : std::vector<Example>{
             {"Target t; t.os = Target::Android; t.arch = Target::ARM; t.bits = 32; std::cout << t.to_string();",
              "arm-32-android"},
             {"setvbuf(stdout, NULL, _IONBF, 0); setbuf(stdout, NULL); puts(\"on\");", "on\n"},
             {"f() = 7; Buffer<int> b = f.realize(); printf(\"%d\", b(0));", "7"},
             {"int at(int* p) { return *p; } int at(const int* p) { return *p; } int n = 3; printf(\"%d\", at(&n));",
              "3"},
             {"int at(int* p) { return 1; } int at(int* p) { return 2; }", "error: 'at' is defined twice"},
             {"Buffer<uint8_t> b(1200, 1000); for (int j = 0; j < 1000; j++) for (int i = 0; i < 1200; i++) b(i, j) = "
              "i ^ j;"
              "printf(\"%d\", b(5, 3));",
              "6"},
         }) {
        EXPECT_EQ(printed_by_all(code), expected) << code;
    }
}

TEST(Programs, TakeTheirArgumentsFromABinding) {
    const std::string text = R"(int main(int argc, char** argv) {
        if (argc < 3) return 1;
        printf("%s|%s", argv[1], argv[2]);
        Func f; f() = 1; f.realize();
    })";
    EXPECT_EQ(read(text, {.bindings = {{"argv", "\"my photo.png\"  7"}}}).printed, "my photo.png|7");
    EXPECT_THAT(errors_in(text), HasSubstr("ends before it reaches one"));
    EXPECT_EQ(read(text).generator_params.at(0).name, "argv");
}

} // namespace
} // namespace lw
