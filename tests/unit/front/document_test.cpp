// From whole documents to Pipelines: generators, sketches, schedules, names and origins.

#include "tests/unit/front/reading.h"

#include <random>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string two_stages = "Var x, y, xo, yo, xi, yi; RVar ro, ri; RDom r(0, 8); Func f, g;"
                               "f(x, y) = x; f(x, y) += r; g(x, y) = f(x, y);\n";

/// Innermost first, each with a letter for a kind other than serial.
std::string loops_after(const std::string& schedule, std::string_view func = "g", int stage = 0) {
    const FrontResult result = read(two_stages + schedule);
    const StageId id = func_named(result, func).stages.at(stage);
    std::string text;
    for (const LoopOrder::Loop& loop : result.pipeline->stages[id].order.loops) {
        constexpr const char* marks[] = {"", ":p", ":v", ":u"};
        text += (text.empty() ? "" : " ") + (*result.pipeline->ir)[loop.var].name + marks[static_cast<int>(loop.kind)];
    }
    return text;
}

std::string output_name(const std::string& text, const FrontRequest& request = {}) {
    const FrontResult result = read(text, request);
    return result.pipeline ? result.pipeline->funcs[result.pipeline->outputs.at(0).func].name
                           : errors_in(text, request);
}

TEST(Schedule, SugarExpandsIntoPrimitiveDirectives) {
    EXPECT_EQ(loops_after("g.tile(x, y, xo, yo, xi, yi, 8, 4);"), "xi yi xo yo");
    EXPECT_EQ(loops_after("g.tile(x, y, xi, yi, 8, 4).unroll(yi);"), "xi yi:u x y");
    EXPECT_EQ(loops_after("g.tile({x, y}, {xi, yi}, {8, 4}, TailStrategy::RoundUp);"), "xi yi x y");
    EXPECT_EQ(loops_after("g.vectorize(x, 8).unroll(x, 2).parallel(y, 4);"), "x.lane:v x.step:u x y.step y:p");
    EXPECT_EQ(loops_after("g.reorder({y, x}).fuse(y, x, xo).parallel(xo).serial(xo);"), "xo");
    EXPECT_EQ(loops_after("f.update().split(r, ro, ri, 2).reorder(x, ri).unroll(ro, 2);", "f", 1),
              "x ro.step:u ro ri y");
}

TEST(Schedule, TailsAndFactorsReachTheSplit) {
    const FrontResult result =
        read(two_stages + "Target t = get_target_from_environment();"
                          "g.vectorize(x, t.natural_vector_size<int16_t>(), TailStrategy::GuardWithIf);");
    const auto& split = std::get<Split>(result.pipeline.value().directives[DirectiveId{0}].action);
    EXPECT_EQ(split.tail, Tail::GuardWithIf);
    EXPECT_EQ(as_int(split.factor), 16);
}

TEST(Schedule, LevelsMayComeBeforeTheDefinition) {
    const FrontResult result =
        read("Var x; Func f, g; f.store_root().compute_at(LoopLevel(g, x)); f(x) = x; g(x) = f(x);"
             "g.bound(x, 0, 4);");
    const Func& f = func_named(result, "f");
    EXPECT_EQ(f.store.level.kind, LoopLevel::Kind::Root);
    EXPECT_EQ(result.pipeline->funcs[f.compute.level.func].name, "g");
    EXPECT_EQ(as_int(func_named(result, "g").bounds.at(0).range.extent), 4);
}

TEST(Schedule, MistakesPointAtTheirWords) {
    expect_refused(two_stages,
                   {
                       {"g.vectorise(x);", "2:3: 'Func' has no member 'vectorise'; did you mean 'vectorize'?"},
                       {"g.parallel(y).unroll(xi);", "2:22: 'g' has no loop 'xi'"},
                       {"g.split(x, xo, 8);", "'split' cannot be called with (Var, Var, int)"},
                       {"g.vectorize(8);", "2:13: argument 1 of 'vectorize'"},
                       {"g.split(x, xo, xi, 2.5f);", "2:20: the factor of 'split' must fit in int32"},
                       {"f.update().split(r, xo, xi, 2);", "2:21: 'r' is an RVar"},
                       {"f.update(1);", "'f' has no update 1"},
                       {"f.update().compute_root();", "applies to a whole Func"},
                       {"Func h; h.vectorize(x, 4);", "'h' must be defined before"},
                   });
}

TEST(Schedule, ABranchThatIsNotTakenOnlyHasToParse) {
    EXPECT_EQ(loops_after("Target t = get_target_from_environment();"
                          "if (t.has_gpu_feature() || t.features_any_of({Target::HVX}) || t.arch != Target::X86) {"
                          "  g.gpu_tile(x, xo, xi, 8).store_in(MemoryType::VTCM); Tuple pair{x, y}; unknown<int>(3);"
                          "} else if (t.has_feature(Target::AVX2)) { g.parallel(y); }"),
              "x y:p");
}

TEST(Document, AGeneratorGivesItsInputsOutputsAndEstimates) {
    const FrontResult result = read(generator_with(
        "Input<float> gain{\"gain\", 2, 0, 4}; void schedule() { output.vectorize(x, natural_vector_size<float>()); }",
        "output(x, y) = input(x, y) * gain; gain.set_estimate(3); input.dim(1).set_estimate(1, 2 * 5);"
        "output.set_estimates({{0, 8}, {-1, 4}});"));
    const Pipeline& pipeline = result.pipeline.value();
    EXPECT_EQ(pipeline.name, "g");
    const ScalarInput& gain = pipeline.scalar_inputs.at(0);
    EXPECT_THAT((std::vector{gain.initial->to_double(), gain.estimate->to_double(), gain.min->to_double(),
                             gain.max->to_double()}),
                ElementsAre(2, 3, 0, 4));
    EXPECT_FALSE(pipeline.buffer_inputs.at(0).estimates.at(0));
    EXPECT_EQ(pipeline.buffer_inputs[0].estimates.at(1)->extent, 10);
    EXPECT_EQ(pipeline.outputs.at(0).estimates.at(1)->min, -1);
    EXPECT_EQ(pipeline.ir->buffers[pipeline.outputs[0].buffers.at(0)].func, pipeline.outputs[0].func);
    EXPECT_EQ(as_int(std::get<Split>(pipeline.directives[DirectiveId{0}].action).factor), 8);
}

TEST(Document, AnOutputMayBeAssignedAFunc) {
    const FrontResult result = read(generator_with("", "Func blur; blur(x, y) = input(x, y); output = blur;"));
    const Output& output = result.pipeline.value().outputs.at(0);
    EXPECT_EQ(result.pipeline->funcs[output.func].name, "blur");
    EXPECT_EQ(result.pipeline->ir->buffers[output.buffers[0]].name, "output");
}

TEST(Document, GeneratorsAreChecked) {
    expect_refused("",
                   {
                       {generator_with("", ""), "the output 'output' is never defined"},
                       {generator_with("", "output(x, y) = x;"),
                        "2:1: 'output' is declared to hold float32, but this value is int32"},
                       {generator_with("", "output(x) = 1.0f;"), "declared with 2 dimensions"},
                       {generator_with("", "Func f; f(x, y) = x; output = f;"), "is not declared as 'f' is defined"},
                       {generator_with("", "input.set_estimates({{0, 1}});"), "1 estimates here for 2 dimensions"},
                       {generator_with("", "input.channels();"), "no dimension 2"},
                       {generator_with("Input<int> n{\"input\"};", "output(x, y) = 1.0f;"), "have the name 'input'"},
                       {generator_with("Input<Buffer<>> any{\"any\"};", ""), "'any' has no type"},
                       {"class G : public Generator<G> {};", "1:7: the generator 'G' is never registered"},
                       {"", "there is no pipeline here yet"},
                   });
}

TEST(Document, GeneratorParamsTakeBindings) {
    const std::string text = generator_with(
        R"(enum class Mode { A, B }; GeneratorParam<Mode> mode{"mode", Mode::A, {{"a", Mode::A}, {"b", Mode::B}}};
           GeneratorParam<int> n{"n", 3, 1, 9}; GeneratorParam<bool> flag{"flag", false};
           GeneratorParam<float> k{"k", 0.1f}; GeneratorParam<Type> type{"type", UInt(8)};)",
        "output(x, y) = x * k; std::cout << (mode == Mode::B) << n + 1 << (flag ? 'y' : 'n') << k << "
        "type.value().bits();");
    EXPECT_EQ(read(text).printed, "04n0.18");
    const FrontResult bound =
        read(text, {.bindings = {{"mode", "b"}, {"n", "7"}, {"flag", "true"}, {"k", "2"}, {"type", "int16"}}});
    EXPECT_EQ(bound.printed, "18y216");
    EXPECT_THAT(bound.generator_params.at(0).choices, ElementsAre("a", "b"));
    const GeneratorParamInfo& n = bound.generator_params.at(1);
    EXPECT_EQ(fmt::format("{} {} {} {} {}", n.name, n.value, n.initial, *n.min, *n.max), "n 7 3 1 9");
    EXPECT_EQ(bound.generator_params.at(3).initial, "0.1");
    EXPECT_THAT(errors_in(text, {.bindings = {{"n", "10"}}}),
                HasSubstr("'n' takes a whole number from 1 to 9, not '10'"));
    EXPECT_THAT(errors_in(text, {.bindings = {{"n", "2.5"}}}), HasSubstr("not '2.5'"));
    EXPECT_THAT(errors_in(text, {.bindings = {{"mode", "c"}}}), HasSubstr("one of a, b"));
}

TEST(Document, OneOfSeveralPipelinesIsChosen) {
    const std::string generators = generator_with("", "output(x, y) = 0.0f;") + "HALIDE_REGISTER_GENERATOR(G, other)";
    EXPECT_THAT(read(generators).generators, ElementsAre("g", "other"));
    EXPECT_EQ(read(generators, {.generator = "other"}).pipeline.value().name, "other");
    EXPECT_THAT(errors_in(generators, {.generator = "third"}), HasSubstr("the document has g, other"));

    const std::string program =
        "int main(int argc, char** argv) { Var x; Func a, b; a(x) = x; Buffer<int> r = a.realize({4});"
        "b(x) = x; b.realize({7}); not_reached(); }";
    EXPECT_EQ(output_name(program), "a");
    EXPECT_THAT(read(program, {.pipeline = 2}).pipeline.value().outputs.at(0).realized,
                ElementsAre(testing::FieldsAre(0, 7)));
    EXPECT_EQ(output_name("Var x; Func early, late, used; early(x) = 0; used(x) = 0; late(x) = used(x);"), "late");
    EXPECT_THAT(output_name("Func f; f() = 0;", {.pipeline = 2}), HasSubstr("there is no pipeline 2"));
}

TEST(Document, WhatHasNoNameTakesItsVariables) {
    const FrontResult result = read(R"(
        ImageParam photo(UInt(8), 1); Param<bool> flag("on"); Param<int> shift(2); Var x;
        Func step(Func in) { Func g; g(x) = in(x + shift); return g; }
        Func edged = BoundaryConditions::repeat_edge(photo);
        std::vector<Func> pyramid(2);
        pyramid[1](x) = step(step(edged))(x);)");
    const Pipeline& pipeline = result.pipeline.value();
    std::vector<std::string> names;
    for (const FuncId func : data_flow_order(pipeline)) {
        names.push_back(pipeline.funcs[func].name);
    }
    EXPECT_THAT(names, ElementsAre("edged", "g", "g$1", "pyramid[1]"));
    const Ir& ir = *pipeline.ir;
    const BufferInfo& photo = ir.buffers[pipeline.buffer_inputs.at(0).buffer];
    EXPECT_EQ(photo.name, "photo");
    EXPECT_THAT(ir[photo.dimensions[0].extent->var()].name, testing::StartsWith("photo."));
    EXPECT_EQ(ir[pipeline.scalar_inputs.at(0).var].name + ir[pipeline.scalar_inputs.at(1).var].name, "onshift");
}

TEST(Document, EverythingKnowsItsWords) {
    const FrontResult result =
        read("Var x; Func f, g; Expr twice(Expr e) { return e * 2; }\n"
             "Expr total = x; for (int i = 0; i < 2; i++) total = twice(total);\n"
             "f(x) = total; Expr left = f(x - 1); g(x) = (left + 7) / 2; g.parallel(x).vectorize(x, 4);");
    const Pipeline& pipeline = result.pipeline.value();
    const Ir& ir = *pipeline.ir;
    const auto words = [&](OriginId origin) { return text_at(result, ir.span(origin)); };

    const Expr sum = definition_of(result, "g")->args[0];
    EXPECT_EQ(words(sum->origin), "(left + 7)");
    EXPECT_EQ(words(sum->args[0]->origin), "f(x - 1)");
    EXPECT_EQ(ir.origins[sum->args[0]->origin].name, "left");
    EXPECT_EQ(words(pipeline.stages[func_named(result, "g").stages[0]].origin), "g(x) = (left + 7) / 2");
    EXPECT_EQ(words(pipeline.directives[DirectiveId{2}].origin), "vectorize(x, 4)");

    const Origin& product = ir.origins[definition_of(result, "f")->origin];
    EXPECT_EQ(text_at(result, product.span), "e * 2");
    EXPECT_EQ(words(product.caller), "twice(total)");
    const Origin& turn = ir.origins[ir.origins[product.caller].caller];
    EXPECT_EQ(text_at(result, turn.span), "for (int i = 0; i < 2; i++)");
    EXPECT_EQ(turn.iteration, 1);

    std::vector<int> lines;
    for (const Span mention : func_named(result, "f").mentions) {
        EXPECT_EQ(text_at(result, mention), "f");
        lines.push_back(result.sources[mention.file].position(mention.begin).line);
    }
    EXPECT_THAT(lines, ElementsAre(1, 3, 3));
}

TEST(Document, AnErrorInAHelperShowsItsCall) {
    const FrontResult result = read("Expr f(Expr e) { return !e; }\nf(1);");
    EXPECT_EQ(text_at(result, result.diagnostics.all().at(0).notes.back().span), "f(1)");
}

/// `read` itself checks that each gives either a pipeline or an error.
TEST(Document, HalfTypedTextGivesAnErrorInsideTheText) {
    const std::string whole =
        generator_with("GeneratorParam<int> n{\"n\", 2}; std::vector<Func> all; struct T { int a; float b = 1; };"
                       "template <typename V> static Expr half(Expr e) { return cast<V>(e) / 2; }",
                       "#define TWICE(v) ((v) + (v))\nFunc e = BoundaryConditions::repeat_edge(input); RDom r(-1, 3);"
                       "for (T t : {T{1}, T{2, 3}}) { Func f(\"f\" + std::to_string(t.a)); f(x, y) += e(x + r, y) * "
                       "t.b; all.push_back(f); }"
                       "auto at = [&](int i) -> Expr { return i < n ? all[i](x, y) : 0.0f; };"
                       "output(x, y) = select(x < 2, TWICE(at(0)), half<float>(sum(at(1) * r)));"
                       "all.back().compute_at(output, y).update(0).vectorize(x, 4, TailStrategy::GuardWithIf);");
    ASSERT_EQ(errors_in(whole), "");
    std::mt19937 random(1);
    for (size_t cut = 0; cut < whole.size(); cut++) {
        const std::string start = whole.substr(0, cut);
        for (const std::string& text : {start, start + whole.substr(std::min(whole.size(), cut + 1 + random() % 12)),
                                        start + whole.substr(random() % whole.size(), 8) + whole.substr(cut)}) {
            const FrontResult result = read(text);
            for (const Diagnostic& diagnostic : result.diagnostics.all()) {
                ASSERT_TRUE(diagnostic.span && diagnostic.span.end <= text.size()) << diagnostic.message << "\n"
                                                                                   << text;
            }
        }
    }
}

TEST(Document, TheTableGivesHelp) {
    const auto found = std::ranges::find(api_help(), "compute_at", &ApiHelp::name);
    ASSERT_NE(found, api_help().end());
    EXPECT_EQ(found->owner, "Func");
    EXPECT_EQ(found->parameters, "(Func consumer, VarOrRVar loop)");
    EXPECT_EQ(std::ranges::count(api_help(), "hexagon", &ApiHelp::name), 0);
}

} // namespace
} // namespace lw
