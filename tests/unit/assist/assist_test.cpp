#include "engine/front/assist/assist.h"

#include "engine/front/front.h"

#include <gmock/gmock.h>

namespace lw::assist {
namespace {

using testing::HasSubstr;

const std::string algorithm = R"(ImageParam input(UInt(8), 2);
Var x, y, xo, yo, xi, yi, t;
RVar ro, ri;
RDom r(0, 3), box(0, 4, 0, 4);
const int lanes = 8;
Func across, down, total;
across(x, y) = input(x, y) + input(x + 1, y);
down(x, y) = across(x, y) + across(x, y + 1);
total(x) = 0;
total(x) += down(x, r);
total(box.x) += box.y;
)";

/// In each text, `@` is the cursor.
std::pair<std::string, uint32_t> at_cursor(std::string text) {
    const size_t cursor = text.find('@');
    return {text.erase(cursor, 1), static_cast<uint32_t>(cursor)};
}

std::string offered(const std::string& marked, const Facts& facts = {}, Asked asked = Asked::ByTyping) {
    const auto [text, cursor] = at_cursor(marked);
    std::string names;
    for (const Completion& item : complete(text, cursor, facts, asked).items) {
        names += (names.empty() ? "" : " ") + item.name;
    }
    return names;
}

Facts facts_from(const std::string& text) {
    const FrontResult result = read_document({.path = "test.cpp", .text = text});
    EXPECT_TRUE(result.pipeline) << result.diagnostics.all().at(0).message;
    return result.pipeline ? facts_of(*result.pipeline, result.sources[FileId{0}]) : Facts();
}

struct Row {
    std::string typed;
    std::string expected;
};

TEST(Completion, OffersExactlyTheLoopsThatAStageHas) {
    const Row rows[] = {
        {"down.vectorize(@", "x y"},
        {"down.split(y, yo, yi, 8).parallel(@", "x yi yo"},
        {"down.tile(x, y, xo, yo, xi, yi, 8, 8);\ndown.reorder(xi, @);", "xo yi yo"},
        {"down.tile(x, y, xi, yi, 8, 8, TailStrategy::RoundUp).fuse(x, y, t).unroll(@", "xi t yi"},
        {"down.tile({x, y}, {xi, yi}, {8, 8}).unroll(y@", "y yi"},
        {"down.reorder({y, @", "x"},
        {"down.parallel(@);\ndown.split(y, yo, yi, 8);", "x y"},
        {"across.compute_at(down, @);\ndown.split(y, yo, yi, 8);", "x yi yo Var::outermost()"},
        {"across.split(y, yo, yi, 8);\ndown.parallel(@", "x y"},
        {"down.split(x, xo, xi, 8).bound(@", "x y"},
        {"total.update().unroll(@", "r x"},
        {"total.update(0).split(r.x, ro, ri, 2).unroll(@", "ri ro x"},
        {"total.update(1).unroll(@", "box.x box.y"},
        {"down.compute_at(total, @", "x r box.x box.y Var::outermost()"},
        {"Stage s = total.update(0); s.split(x, xo, xi, 2); s.unroll(@", "r xi xo"},
        {"for (Func f : {across, down}) { f.split(x, xo, xi, 2).unroll(@); }", "xi xo y"},
        {"if (lanes) { down.split(x, xo, xi, 2); } else { down.unroll(@); }", "x y"},
        {"if (lanes) { down.split(x, xo, xi, 2); }\ndown.unroll(@", "xi xo y"},
        {"down.rename(x, t).prefetch(across, y, @", "t y"},
        {"down.specialize(lanes > 4).split(x, xo, xi, 2).unroll(@", "xi xo y"},
        {"down.specialize(lanes > 4).split(x, xo, xi, 2);\ndown.unroll(@", "x y"},
        {"down.split(x, xo, xi, 2).in(total).unroll(@", "x y"},
        {"across.compute_with(down.split(x, xo, xi, 2), @", "xi xo y"},
        {"down.split(x, xo, @", "yo xi yi t ro ri x"},
        {"across.vectorize(x, ;\n} down.parallel(@\nacross.", "x y"},
    };
    for (const Row& row : rows) {
        EXPECT_EQ(offered(algorithm + row.typed), row.expected) << row.typed;
    }
}

TEST(Completion, PutsTheLikeliestFirst) {
    const Row rows[] = {
        {"down.@", "split"},
        {"down.vec@", "vectorize"},
        {"down.cro@", "compute_root"},
        {"down.tile(x, y, xi, yi, 8, 8)\n    .paral@\nacross.compute_root();", "parallel"},
        {"total.update(0).unr@", "unroll"},
        {"input.dim(0).ext@", "extent"},
        {"box.@", "x"},
        {"down.split(x, xo, xi, 8, TailStrategy::Gu@", "GuardWithIf"},
        {"down.split(x, xo, xi, 8, round@", "TailStrategy::RoundUp"},
        {"Func edged = BoundaryConditions::repeat_e@", "repeat_edge"},
        {"Halide::BoundaryConditions::repeat_edge(input).compute_r@", "compute_root"},
        {"across.compute_at(@", "down"},
        {"down.vectorize(x, la@", "lanes"},
        {"down.gpu_ti@", "gpu_tile"},
        {"down.gpu_blocks(x, y, vulk@", "DeviceAPI::Vulkan"},
        {"Var bx, tx; down.gpu_tile(x, bx, tx, 8).gpu_blocks(y); across.compute_at(down, b@", "bx"},
        {"Var by, ty; down.gpu_tile(x, y, xo, by, xi, ty, 8, 8, TailStrategy::Auto, DeviceAPI::CUDA).unroll(t@", "ty"},
        {"down.store_in(st@", "MemoryType::Stack"},
        {"down.output_buffer().set_host@", "set_host_alignment"},
        {"for (auto &[key, value] : table) val@", "value"},
        {"std::map<int, Func> table; table[3].store_r@", "store_root"},
        {"std::stable_s@", "stable_sort"},
        {"acr@", "across"},
        {"Expr e = cla@", "clamp"},
        {"auto same = down; same.store_r@", "store_root"},
        {"std::vector<Func> levels(4); levels[lanes - 1].store_r@", "store_root"},
        {"std::vector<Func> levels; levels.push@", "push_back"},
        {"struct Pair { Func low, high; }; std::vector<Pair> pairs; pairs.back().hi@", "high"},
        {"enum class Mode { Fast, Exact }; Mode::E@", "Exact"},
        {"Func blur(Func source) { return sou@ }", "source"},
        {"Func blur(Func source) { return source; }\nblur(down).store_r@", "store_root"},
        {"#define WIDTH 8\nWID@", "WIDTH"},
        {"down.vec@ /* never closed", "vectorize"},
    };
    for (const Row& row : rows) {
        const std::string names = offered(algorithm + row.typed);
        EXPECT_EQ(names.substr(0, names.find(' ')), row.expected) << row.typed;
    }
}

TEST(Completion, KeepsQuietWhereNothingIsWanted) {
    for (const std::string typed :
         {"// down.@", "/* down.@ */", "Var z(\"acr@", "Var z(\"acr@\");", "float f = 1.@", "Func acr@", "Var z, acr@",
          "#include <cla@", "a@", "across@", "down(@", "unknown.@", "down.vectorize(x@", "total.update().store_r@",
          "{ int hidden = 0; }\nhidd@", "Func blur(Func source) { return source; }\nsourc@", "down.define_ext@"}) {
        EXPECT_EQ(offered(algorithm + typed), "") << typed;
    }
    EXPECT_THAT(offered(algorithm + "a@", {}, Asked::Expressly), HasSubstr("across"));
}

TEST(Completion, KnowsAGeneratorsMembersWhereverTheyStand) {
    const std::string generator = R"(class Blur : public Halide::Generator<Blur> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<int32_t, 2>> output{"output"};
    void generate() { output(x, y) = input(x, y); HERE }
    void schedule();
    Output<Func[2]> level{"level"};
    Var x{"x"}, y{"y"};
};
void Blur::schedule() { THERE })";
    const Row rows[] = {{"output.parallel(@", "x y"},
                        {"input.wid@", "width"},
                        {"level[0].store_ro@", "store_root"},
                        {"output.dim(0).set_str@", "set_stride"},
                        {"natural_v@", "natural_vector_size target_natural_vector_size"},
                        {"get_target().has_gpu@", "has_gpu_feature"}};
    for (const std::string place : {"HERE", "THERE"}) {
        for (const Row& row : rows) {
            std::string text = generator;
            EXPECT_EQ(offered(text.replace(text.find(place), place.size(), row.typed)), row.expected) << row.typed;
        }
    }
}

TEST(Completion, TakesFromTheLastGoodRunWhatTheTextDoesNotShow) {
    const std::string text = R"(ImageParam input(Float(32), 2);
Var x("column"), y("row"), yo, yi;
Func edged = BoundaryConditions::repeat_edge(input), out;
auto strips = [&](Func f) { f.split(y, yo, yi, 8).vectorize(x, 8); };
out(x, y) = edged(x, y);
strips(out);
)";
    const Facts facts = facts_from(text + "out.realize({8, 8});");
    EXPECT_EQ(offered(text + "out.parallel(@", facts), "x yi yo");
    EXPECT_EQ(offered(text + "edged.vectorize(@", facts), "_0 _1");
    const Facts stale = facts_from(text + "Var xo, xi; out.split(x, xo, xi, 4); out.realize({8, 8});");
    EXPECT_EQ(offered(text + "Var xo, xi; out.split(@, xo, xi, 4);", stale), "x yi yo");
}

TEST(Completion, ReplacesTheWholeWordAndOpensTheCall) {
    const auto [text, cursor] = at_cursor(algorithm + "down.vec@tr");
    const Completions found = complete(text, cursor, {}, Asked::ByTyping);
    EXPECT_EQ(text.substr(found.begin, found.end - found.begin), "vectr");
    EXPECT_EQ(found.items.at(0).suffix, "(");
}

TEST(Help, FollowsTheArgumentThatIsBeingTyped) {
    const Row rows[] = {
        {"down.split(x, xo, @", "split: VarOrRVar inner"},
        {"down.split(x, xo, xi, max(1, 2)@", "split: Expr factor"},
        {"down.split(x, xo, xi, clamp(1, @", "clamp: Expr low"},
        {"down.tile(x, y, xi, yi, 8, @", "tile: Expr height"},
        {"down.tile({x, y}, {xi, @", "tile: vector<VarOrRVar> outers"},
        {"down.reorder(x, y, t, @", "reorder: VarOrRVar... more"},
        {"Expr e = cast<float>(@", "cast<T>: Expr value"},
        {"RDom q(0, @", "RDom: Expr extent"},
        {"Func blur(Func f, int radius) { return f; }\nblur(down, @", "Func blur: int radius"},
        {"down.split(x, xo, xi, 8)@", ""},
        {"down.split(x;\n@", ""},
    };
    for (const Row& row : rows) {
        const auto [text, cursor] = at_cursor(algorithm + row.typed);
        const std::optional<Help> help = help_with_call(text, cursor);
        const Usage* usage = help ? help->usages.data() : nullptr;
        EXPECT_EQ(usage ? usage->head + ": " + usage->parameters.at(usage->active) : "", row.expected) << row.typed;
    }
}

TEST(Help, DescribesTheNameUnderThePointer) {
    const std::string schedule = "down.compute_root().split(y, yo, yi, 8);\n"
                                 "across.store_at(down, yo).compute_at(down, yi);\n";
    const Facts facts = facts_from(algorithm + schedule + "total.realize({8});");
    const Row rows[] = {
        {"down.compute_@at(", "compute_at(LoopLevel level)"},
        {"down.@parallel(", "among threads"},
        {"TailStrategy::Round@Up", "multiple of the factor"},
        {"acr@oss", "across(x, y): uint8"},
        {"acr@oss", "Computed in loop `yi` of `down`, and stored in loop `yo` of `down`."},
        {"do@wn", "outermost first: `yo`, `yi`, `x`"},
        {"la@nes", "const int lanes = 8"},
    };
    for (const Row& row : rows) {
        const auto [text, cursor] = at_cursor(algorithm + row.typed);
        std::string said;
        for (const Usage& usage : help_with_name(text, cursor, facts).value_or(Help()).usages) {
            said += usage.text() + usage.help;
        }
        EXPECT_THAT(said, HasSubstr(row.expected)) << row.typed;
    }
    EXPECT_FALSE(help_with_name("// clamp", 4, facts));
}

TEST(Assist, AnswersForEveryPrefixAndSuffixOfAText) {
    const std::string text = "template <typename T> struct A : A { std::array<T, 2> v[2]; auto w = w; };\n"
                             "Var x; Func f; f(x) = 1; f.tile({x}, {x}, {4}).split(x, x, x, 2).update(9).unroll(x);";
    for (uint32_t cut = 0; cut <= text.size(); cut++) {
        for (const std::string& part : {text.substr(0, cut), text.substr(cut)}) {
            const auto end = static_cast<uint32_t>(part.size());
            const Completions found = complete(part, end - std::min(end, 3U), {}, Asked::ByTyping);
            EXPECT_LE(found.end, end);
            EXPECT_LE(help_with_call(part, end).value_or(Help()).end, end);
        }
    }
}

} // namespace
} // namespace lw::assist
