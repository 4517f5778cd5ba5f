// Whole pipelines: results, failures, units and their caches, samples and listings.

#include "engine/backend/llvm/listings.h"
#include "engine/base/cancel.h"
#include "tests/unit/backend/harness.h"

#include <gmock/gmock.h>

#include <mutex>

namespace lw::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using namespace std::chrono_literals;

const std::string two_stages = R"(
    ImageParam input(Int(16), 2, "input");
    Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
    Func edged = BoundaryConditions::repeat_edge(input);
    Func across("across"), down("down");
    across(x, y) = edged(x - 1, y) + 2 * edged(x, y) + edged(x + 1, y);
    down(x, y) = (across(x, y - 1) + across(x, y) - across(x, y + 1)) / 3;
)";

std::string message_of_run(Document& document, const Arguments& arguments) {
    try {
        document.compile().executable->run(arguments);
    } catch (const RunError& error) {
        return error.what();
    }
    return "no error";
}

TEST(Programs, CompiledWorkloadsAgreeWithTheInterpreter) {
    struct Shapes {
        std::string name;
        std::vector<Buffer::Dimension> output, input;
    };
    for (const auto& [name, output, input] : std::vector<Shapes>{{"box_blur", {{-3, 75}, {2, 37}}, {{-3, 77}, {2, 39}}},
                                                                 {"sharpen", {{0, 43}, {0, 50}, {0, 3}}},
                                                                 {"corners", {{0, 259}, {0, 66}}},
                                                                 {"matmul", {{0, 53}, {0, 53}}},
                                                                 {"stencil_chain", {{0, 256}, {0, 96}}}}) {
        Document document(name == "stencil_chain" ? replaced(workload(name), "\", 20}", "\", 6}") : workload(name));
        EXPECT_EQ(disagreement(document.pipeline(), document.lowered(), document.arguments(output, input)), "") << name;
    }
}

TEST(Programs, CompiledSchedulesAgreeWithTheInterpreter) {
    for (const char* schedule : {
             "",
             "across.compute_root().vectorize(x, 16); down.parallel(y).vectorize(x, 8, TailStrategy::GuardWithIf);",
             "across.store_root().compute_at(down, y);",
             "across.compute_at(down, x).unroll(y);",
             "down.tile(x, y, xi, yi, 8, 4).parallel(y).parallel(x); across.compute_at(down, x).parallel(y);",
             "down.split(y, yo, yi, 4).vectorize(yi).parallel(x);",
             "down.split(x, xo, xi, 4).reorder(y, xi, xo).vectorize(xi); across.compute_at(down, xi);",
             "down.fuse(x, y, xo).vectorize(xo, 8); across.compute_root().vectorize(y, 4);",
         }) {
        Document document(two_stages + schedule);
        const Arguments arguments = document.arguments({{-5, 45}, {-2, 19}}, {{1, 30}, {0, 11}});
        EXPECT_EQ(disagreement(document.pipeline(), document.lowered(), arguments), "") << schedule;
    }
}

TEST(Failures, AnInputThatIsTooSmallIsNamed) {
    Document document(workload("box_blur"));
    EXPECT_THAT(message_of_run(document, document.arguments({{0, 64}, {0, 64}})), HasSubstr("'input'"));
}

TEST(Failures, ArgumentsThatDoNotFitAreNamed) {
    Document document(two_stages);
    Arguments arguments = document.arguments({{0, 8}, {0, 8}});
    const BufferId input = document.pipeline().buffer_inputs[0].buffer;
    arguments.buffers[input] = Buffer::allocate(Type::floating(32), {{0, 8}, {0, 8}});
    EXPECT_EQ(message_of_run(document, arguments), "'input' holds int16, not float32");
    arguments.buffers[input] = Buffer::allocate(Type::signed_int(16), {{0, 8}});
    EXPECT_EQ(message_of_run(document, arguments), "'input' has 2 dimensions, not 1");
    arguments.buffers.erase(input);
    EXPECT_THAT(message_of_run(document, arguments), HasSubstr("was given no"));
}

TEST(Failures, ABufferThatIsTooLargeIsNamedAndTheNextRunWorks) {
    for (const std::string schedule :
         {"table.compute_root();", "table.compute_at(f, y);", "f.parallel(y); table.compute_at(f, y);"}) {
        Document document(R"(
            Param<int> reach("reach", 1 << 30);
            Var x, y, z;
            Func table("table"), f("f");
            table(x, y, z) = x + y + z;
            f(x, y) = table(0, 0, 0) + table(reach, reach, reach);)" +
                          schedule);
        Arguments arguments = document.arguments({{0, 4}, {0, 4}});
        const Compiled compiled = document.compile();
        EXPECT_THAT([&] { compiled.executable->run(arguments); },
                    testing::ThrowsMessage<RunError>(HasSubstr("'table' needs a buffer of more than")))
            << schedule;
        arguments.scalars.begin()->second.payload = 5;
        compiled.executable->run(arguments);
        EXPECT_EQ(element(arguments.buffers.begin()->second, 15).payload, 15) << schedule;
    }
}

TEST(Failures, ACheckInsideAParallelLoopGivesItsValues) {
    Pipeline pipeline;
    Ir& ir = *pipeline.ir;
    const VarId turn = ir.add(Variable{.name = "turn", .role = VarRole::Loop});
    const std::vector<Expr> operands{ir.var(turn), ir.index(37)};
    const StmtId check = ir.add(Site{}, Check{ir.make(Op::NotEqual, Type::boolean(), operands), "{} is {}", operands});
    const Lowered lowered{.program = ir.add(Site{}, For{turn, ir.index(0), ir.index(99), LoopKind::Parallel, check})};
    try {
        shared_jit().compile(pipeline, lowered, host_target()).executable->run({});
        FAIL() << "the run went on";
    } catch (const RunError& error) {
        EXPECT_STREQ(error.what(), "37 is 37");
        EXPECT_EQ(error.stmt, check);
    }
}

TEST(Failures, CompilingAndRunningCanBeCancelled) {
    Document document(two_stages + "down.parallel(y).unroll(x, 7);");
    const std::stop_source stopped;
    stopped.request_stop();
    EXPECT_THROW(shared_jit().compile(document.pipeline(), document.lowered(), host_target(), stopped.get_token()),
                 Cancelled);
    EXPECT_THROW(document.compile().executable->run(document.arguments({{0, 8}, {0, 8}}), stopped.get_token()),
                 Cancelled);
}

TEST(Units, AnEditToOneStageOfTheChainCompilesAtMostThree) {
    // The host's width would decide what is tested: with 16 lanes a row has too few turns to be a unit of its own.
    const std::string chain = replaced(workload("stencil_chain"), "natural_vector_size<float>()", "8");
    const std::string last_line = "start.store_at(first, xo).compute_at(first, yi).vectorize(x, lanes);";
    const std::vector<std::string> edits{
        replaced(chain, "start.store_at(first, xo).compute_at(first, yi)", "start.compute_at(first, xo)"),
        replaced(chain, last_line, "start.store_at(first, xo).compute_at(first, yi).vectorize(x, 2 * lanes);"),
        replaced(chain, last_line, last_line + "steps[7].unroll(x, 2);"),
        replaced(chain, last_line, last_line + "steps[9].unroll(xi, 2);"),
        replaced(chain, last_line, last_line + "steps[10].store_at(steps[14], xo).compute_at(steps[14], xo);"),
        replaced(chain, last_line, last_line + "steps[17].store_at(output, yo);"),
        replaced(chain, "steps.push_back(after);", "if (i == 12) { after(x, y) += 1; } steps.push_back(after);"),
    };
    for (const std::string& edited : edits) {
        Jit jit;
        const Compiled cold = Document(chain).compile(jit);
        EXPECT_EQ(cold.units_compiled, cold.units);
        const int compiled = Document(edited).compile(jit).units_compiled;
        EXPECT_GE(compiled, 1) << "edit " << &edited - edits.data();
        EXPECT_LE(compiled, 3) << "edit " << &edited - edits.data();
    }
}

TEST(Units, EqualStagesCompileOnce) {
    // Sixty stages, in groups of five.
    EXPECT_LE(Document(replaced(workload("stencil_chain"), "\", 20}", "\", 60}")).compile().units, 8);
}

TEST(Units, NamesAndScalarsAreNoPartOfThem) {
    const std::string text = workload("sharpen");
    Document(text).compile();
    EXPECT_EQ(
        Document(replaced(replaced(text, "\"luma\"", "\"grey\""), "\", 0.8f", "\", 2.0f")).compile().units_compiled, 0);
}

struct MapStore : ObjectStore {
    std::optional<std::string> find(const std::string& key) override {
        const std::scoped_lock lock(mutex);
        return objects.contains(key) ? std::optional(objects[key]) : std::nullopt;
    }
    void keep(const std::string& key, std::string_view object) override {
        const std::scoped_lock lock(mutex);
        objects[key] = object;
    }

    std::mutex mutex;
    std::map<std::string, std::string> objects;
};

TEST(Units, ComeFromTheStoreUnlessDamagedOrForAnotherTarget) {
    Document document(two_stages + "across.compute_root();");
    MapStore store;
    const auto compile_anew = [&](const Target& target) {
        return Jit(&store).compile(document.pipeline(), document.lowered(), target);
    };
    const Compiled cold = compile_anew(host_target());
    EXPECT_EQ(cold.units_compiled, 2);
    const Compiled warm = compile_anew(host_target());
    EXPECT_EQ(warm.units_compiled, 0);

    const BufferId output = document.pipeline().outputs[0].buffers[0];
    const Arguments first = document.arguments({{0, 9}, {0, 9}});
    const Arguments second = document.arguments({{0, 9}, {0, 9}});
    cold.executable->run(first);
    warm.executable->run(second);
    EXPECT_NE(element(first.buffers.at(output), 40).payload, 0);
    EXPECT_EQ(element(first.buffers.at(output), 40), element(second.buffers.at(output), 40));

    store.objects.begin()->second = "no object";
    EXPECT_EQ(compile_anew(host_target()).units_compiled, 1);
    Target strict = host_target();
    strict.features.insert("strict_float");
    EXPECT_EQ(compile_anew(strict).units_compiled, 2);
}

/// Samples until there are enough for shares to be steady, however busy the machine is.
Samples sample(Document& document, const std::vector<Buffer::Dimension>& shape) {
    const Compiled compiled = document.compile();
    const Arguments arguments = document.arguments(shape);
    compiled.executable->run(arguments);
    Samples samples;
    while (samples.total - samples.idle < 4000) {
        samples.add(compiled.executable->sample(arguments, 200ms));
    }
    return samples;
}

std::map<std::string, int64_t> by_stage(const Document& document, const Samples& samples) {
    std::map<std::string, int64_t> counts;
    for (const Samples::Count& each : samples.counts) {
        const StageId stage = (*document.pipeline().ir)[each.stmt].site.stage;
        counts[stage ? document.pipeline().name_of(stage) : ""] += each.count;
    }
    return counts;
}

TEST(Sampling, EqualStagesEachGetTheirOwnTime) {
    Document document(workload("stencil_chain"));
    const Samples samples = sample(document, {{0, 512}, {0, 384}});
    std::map<std::string, int64_t> counts = by_stage(document, samples);
    const int64_t busy = samples.total - samples.idle;
    int64_t counted = samples.unattributed;
    for (const auto& [name, count] : counts) {
        counted += count;
    }
    EXPECT_EQ(counted, busy);
    EXPECT_LT(samples.unattributed + counts[""], busy / 20);
    for (int step = 1; step < 20; ++step) {
        EXPECT_GT(counts["step_" + std::to_string(step)], 0) << step;
        EXPECT_LT(counts["step_" + std::to_string(step)], busy / 4) << step;
    }
}

TEST(Sampling, TenTimesTheWorkShowsEvenInSharedCodeAndInTheLibrary) {
    // Both updates are one unit, whose time goes to the C library.
    Document document(R"(
        Var x("x"), y("y");
        Param<int> few("few", 4), many("many", 40);
        RDom r(0, few), s(0, many);
        Func light("light"), heavy("heavy"), both("both");
        light(x, y) = 0.5f;
        light(x, y) = cos(light(x, y) + 0 * r);
        heavy(x, y) = 0.5f;
        heavy(x, y) = cos(heavy(x, y) + 0 * s);
        both(x, y) = light(x, y) + heavy(x, y);
        both.parallel(y);
        light.compute_at(both, y).update().reorder(x, r);
        heavy.compute_at(both, y).update().reorder(x, s);)");
    const Samples samples = sample(document, {{0, 512}, {0, 64}});
    std::map<std::string, int64_t> counts = by_stage(document, samples);
    EXPECT_GT(counts["heavy.update(0)"], 4 * counts["light.update(0)"]);
    EXPECT_LT(counts["heavy.update(0)"], 25 * counts["light.update(0)"]);
    EXPECT_LT(samples.unattributed, (samples.total - samples.idle) / 20);
}

TEST(Sampling, ASerialPipelineLeavesTheOtherThreadsIdle) {
    Document document(two_stages);
    const Samples samples = sample(document, {{0, 512}, {0, 512}});
    EXPECT_NEAR(static_cast<double>(samples.idle) / samples.total, 1 - 1.0 / samples.threads, 0.05);
}

TEST(Listings, SpeakInTheUsersNamesAndKnowTheirStages) {
    const Document document(workload("box_blur"));
    for (const auto list : {list_llvm, list_assembly}) {
        const Listing listing = list(document.pipeline(), document.lowered(), document.sources(), host_target(), {});
        const std::string text = to_text(listing, ";");
        EXPECT_THAT(text, HasSubstr("row_sum"));
        EXPECT_THAT(text, HasSubstr("input"));
        EXPECT_THAT(text, HasSubstr("line 17"));
        EXPECT_THAT(text, HasSubstr(list == list_llvm ? "for.x.outer:" : ".row_sum.x:"));
        EXPECT_THAT(text, Not(HasSubstr("!dbg")));
        EXPECT_THAT(text, Not(HasSubstr(".loc")));
        std::set<std::string> stages;
        std::set<std::string> words;
        for (const Listing::Line& line : listing.lines) {
            ASSERT_TRUE(line.place && line.stage && line.span) << line.text;
            stages.insert(document.pipeline().name_of(line.stage));
            const std::string& source = document.sources()[line.span.file].text();
            words.insert(source.substr(line.span.begin, line.span.end - line.span.begin));
        }
        EXPECT_THAT(stages, testing::ElementsAre("output", "row_sum"));
        // This Func is inlined, and its words are still found.
        EXPECT_THAT(words, testing::Contains(HasSubstr("input(x, y)")));
    }
}

TEST(Listings, ShowThatTheMatrixProductAccumulatesInRegisters) {
    const Target target = *parse_target("x86-64-linux-avx2").target;
    const Document document(workload("matmul"), target);
    int multiply_adds = 0;
    for (const Listing::Line& line :
         list_assembly(document.pipeline(), document.lowered(), document.sources(), target).lines) {
        if (line.text.starts_with("vfmadd")) {
            ++multiply_adds;
            EXPECT_THAT(line.text, HasSubstr("ymm"));
        }
        if (multiply_adds % 12 != 0) {
            EXPECT_THAT(line.text, Not(HasSubstr("[rsp")));
        }
    }
    EXPECT_EQ(multiply_adds, 12);
}

} // namespace
} // namespace lw::test
