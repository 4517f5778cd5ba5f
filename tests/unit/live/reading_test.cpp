#include "engine/analysis/listing/heat.h"
#include "engine/analysis/listing/pass_listing.h"
#include "engine/analysis/listing/symbol_note.h"
#include "engine/live/readings/reading_of.h"
#include "engine/runtime/samples.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

#include <numeric>

namespace lw {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string three_stages = R"(ImageParam input(Float(32), 2, "input");
Var x, y, xo, xi, yo, yi;
Func first, shifted, second, out;
first(x, y) = input(x, y) * 2;
shifted(x, y) = first(x + 3, y);
second(x, y) = first(x - 1, y) + shifted(x + 1, y);
Expr near = second(x, y) * second(x + 2, y + 1);
out(x, y) = sqrt(near) + near;
)";

const std::string in_tiles = three_stages + R"(out.tile(x, y, xo, yo, xi, yi, 32, 8).vectorize(xi, 4);
first.compute_at(out, xo).vectorize(x, 4);
second.compute_at(out, xo);
)";

class ReadingCode : public testing::Test {
protected:
    void lower(const std::string& text, const Shape& size = {{0, 160}, {0, 40}}, const std::string& target = "") {
        recorder_.submit({.text = text,
                          .target = target,
                          .size = {size.empty() ? SizeChoice::Kind::Estimates : SizeChoice::Kind::Given, size},
                          .goal = Goal::Lower});
        result_ = recorder_.await<LoweredResult>();
    }

    int pass_called(std::string_view name) const {
        const std::vector<PassResult>& passes = result_->lowered->passes;
        return static_cast<int>(std::ranges::find(passes, name, &PassResult::name) - passes.begin());
    }

    Listing after(std::string_view pass, int offset = 0) const {
        LoweredReading reading = reading_of(*result_);
        return list_pass(reading, pass_called(pass) + offset);
    }

    static int line_with(const Listing& listing, std::string_view start) {
        const auto found = std::ranges::find_if(
            listing.lines, [&](const Listing::Line& line) { return line.text.starts_with(start); });
        if (found == listing.lines.end()) {
            throw std::runtime_error(fmt::format("no line starts with '{}' in\n{}", start, to_text(listing)));
        }
        return static_cast<int>(found - listing.lines.begin());
    }

    /// On the second token of a line, which is the name after its keyword.
    SymbolNote note_on(std::string_view start, std::string_view pass = "bounds") const {
        const Listing listing = after(pass);
        return explain_symbol(reading_of(*result_), listing, line_with(listing, start), 1).value();
    }

    static std::vector<std::string> steps_of(const SymbolNote& note) {
        std::vector<std::string> steps;
        for (const SymbolNote::Step& step : note.steps) {
            steps.push_back(step.text + ": " + step.figure);
            for (const SymbolNote::Quote& quote : step.quotes) {
                steps.back() += fmt::format(" | {} ({})", quote.code, quote.where);
            }
        }
        return steps;
    }

    /// Gives how many chains ended in the value that they explain.
    int explain_each_declared_name(const Listing& listing) const {
        int chains = 0;
        const LoweredReading reading = reading_of(*result_);
        for (int line = 0; line < std::ssize(listing.lines); line++) {
            const std::vector<Listing::Token>& tokens = listing.lines[line].tokens;
            if (tokens.size() > 1 && (tokens[1].style == Listing::Style::Stage || tokens[1].var)) {
                const std::optional<SymbolNote> note = explain_symbol(reading, listing, line, 1);
                EXPECT_TRUE(note && !note->meaning.empty()) << listing.lines[line].text;
                chains += note && note->is_chain && note->ruler ? 1 : 0;
            }
        }
        return chains;
    }

    Scratch scratch_;
    Recorder recorder_;
    std::shared_ptr<const LoweredResult> result_;
};

TEST_F(ReadingCode, ABoundIsTracedThroughTheSplitAndEachAccessThatDecides) {
    lower(in_tiles);
    const SymbolNote last = note_on("let first.x.max");
    EXPECT_EQ(last.value, "101");
    EXPECT_EQ(last.turn, "at xo = 2");
    EXPECT_EQ(last.meaning, "The last x of first that one turn of xo needs.");
    EXPECT_THAT(steps_of(last),
                ElementsAre("One turn of xo covers out up to x: 95 | tile(x, y, xo, yo, xi, yi, 32, 8) (line 9)",
                            "out reads second: +2 | second(x + 2, y + 1) (line 7)",
                            "second reads first, through shifted: +4 | first(x + 3, y) (line 5)"));
    EXPECT_EQ(last.ruler.value().text, "39 columns: 9 vectors and a tail of 3");
    EXPECT_THAT(steps_of(note_on("let first.x.min")), Contains("second reads first: -1 | first(x - 1, y) (line 6)"));
}

TEST_F(ReadingCode, AMirroredAccessLeadsToTheOtherEndAndAReductionToItsDomain) {
    lower(R"(ImageParam input(Int(32), 1, "input");
Var x;
RDom r(2, 5, "r");
Func mirrored, summed, out;
mirrored(x) = x;
summed(x) = x;
out(x) = mirrored(100 - 2 * x);
out(x) += summed(r + input.width());
mirrored.compute_root();
summed.compute_root();)",
          {{3, 10}});
    EXPECT_THAT(
        steps_of(note_on("let mirrored.x.max")),
        ElementsAre("The caller asks for out from x: 3", "out reads mirrored: 94 | mirrored(100 - 2 * x) (line 7)"));
    EXPECT_THAT(steps_of(note_on("let summed.x.max")).at(0), ContainsRegex("^out.update.0. runs up to r.*: 6"));
}

TEST_F(ReadingCode, ALookUpSaysThatTheDataDecidesAndABoundNamesItsDirective) {
    lower(R"(ImageParam input(UInt(8), 1, "input");
Var x;
Func table, out;
table(x) = x * x;
out(x) = table(input(x));
table.compute_root().bound(x, -4, 300);)",
          {{0, 10}});
    EXPECT_THAT(steps_of(note_on("for x in [-4", "tidy")),
                ElementsAre("out reads table, wherever the data says: 0 to 255 | table(input(x)) (line 5)",
                            "The schedule bounds table: -4 to 295 | bound(x, -4, 300) (line 6)"));
}

TEST_F(ReadingCode, ALoopAFuncAndASizeHaveTheirCurrentValues) {
    lower(in_tiles);
    const SymbolNote loop = note_on("for xo", "tidy");
    EXPECT_EQ(loop.value, "2");
    EXPECT_EQ(loop.ruler.value().text, "5 turns");
    EXPECT_THAT(steps_of(loop).back(), HasSubstr("x is split: by 32 | tile("));
    const SymbolNote func = note_on("produce second", "tidy");
    EXPECT_EQ(func.value, "34×9");
    EXPECT_THAT(steps_of(func).at(1), HasSubstr("Along y, for out: 16 to 24 | second(x, y) (line 7) | second(x + 2"));
    EXPECT_EQ(note_on("let near", "tidy").meaning, "4 lanes of f32, whose value depends on the data.");
}

TEST_F(ReadingCode, AWindowTellsItsFrontItsStorageAndWhereItsSteadyStateLies) {
    lower(R"(ImageParam input(Float(32), 2, "input");
Var x, y;
Func rows, out;
rows(x, y) = BoundaryConditions::repeat_edge(input)(x - 1, y) * 2;
out(x, y) = rows(x, y - 1) + rows(x, y + 1);
rows.store_root().compute_at(out, y);)");
    const SymbolNote storage = note_on("allocate rows", "tidy");
    EXPECT_EQ(storage.turn, "at y = 19");
    EXPECT_EQ(storage.meaning, "What one turn of y needs of it. Only 160×1 of that is new.");
    EXPECT_EQ(steps_of(storage).back(), "Stored for the whole run, folded: 160×4 | store_root() (line 6)");
    EXPECT_EQ(steps_of(note_on("let rows.y", "bounds")).back(), "out reads rows: -1 | rows(x, y - 1) (line 5)");
    EXPECT_THAT(note_on("let x.steady.first", "tidy").meaning, HasSubstr("begins"));
    EXPECT_THAT(note_on("let x.steady.end", "tidy").meaning, HasSubstr("ends"));
}

TEST_F(ReadingCode, EachPassShowsWhatItDid) {
    lower(in_tiles);
    const auto changes = [&](std::string_view pass) {
        return changes_text(with_all_changes(after(pass, -1), after(pass)));
    };
    EXPECT_THAT(changes("constraints"), HasSubstr("+   assume input.stride.0 == 1"));
    EXPECT_THAT(changes("inline"), HasSubstr("-   shifted(x, y) = first(x + 3, y)"));
    EXPECT_THAT(changes("loop-tree"), ContainsRegex("\\+ +produce first"));
    EXPECT_THAT(changes("storage"), ContainsRegex("- +allocate second: f32\\[…\\]"));
    EXPECT_THAT(changes("storage"), ContainsRegex("\\+ +allocate second: f32\\[34, 9\\]"));
    EXPECT_THAT(changes("vectorize"), ContainsRegex("\n- +vector "));
    EXPECT_THAT(changes("async"), Not(ContainsRegex("\n[-+]")));
    EXPECT_TRUE(pass_acts(reading_of(*result_), pass_called("vectorize")));
    EXPECT_FALSE(pass_acts(reading_of(*result_), pass_called("async")));
    EXPECT_EQ(to_text(after("tidy")), to_text(result_->listing));
}

TEST_F(ReadingCode, CopiesOfALoopAreLabelled) {
    lower(R"(ImageParam input(Float(32), 2, "input");
Var x, y, xo, xi;
Func out;
out(x, y) = BoundaryConditions::repeat_edge(input)(x - 1, y);
out.split(x, xo, xi, 2).unroll(xi).parallel(xo);)");
    const std::string text = to_text(result_->listing);
    EXPECT_THAT(text, ContainsRegex("if [^\n]*// steady state"));
    EXPECT_THAT(text, HasSubstr("else  // edges and tail"));
    EXPECT_THAT(text, ContainsRegex("// copy 1 of 2[^\n]*\n[^\n]*// copy 2 of 2"));
}

TEST_F(ReadingCode, EveryPassOfAWorkloadCanBeListedAndItsNamesExplained) {
    for (const auto& [name, target] : {std::pair("corners", "host"), {"equalize", "host-vulkan"}, {"matmul", "host"}}) {
        lower(workload_text(name), {}, target);
        LoweredReading reading = reading_of(*result_);
        for (int pass = -1; pass < std::ssize(result_->lowered->passes); pass++) {
            EXPECT_GT(list_pass(reading, pass).lines.size(), 2U) << name << " " << pass;
        }
        EXPECT_GT(explain_each_declared_name(after("bounds")), 0) << name;
        EXPECT_GT(explain_each_declared_name(result_->listing), 0) << name;
    }
}

TEST_F(ReadingCode, ANamedPartHasItsOwnHeatAndAnUnlistedLetGivesItsToTheLoop) {
    lower(in_tiles);
    const Listing& code = result_->listing;
    const Ir& ir = *result_->pipeline->ir;
    const int part = line_with(code, "let near");
    const Listing::Anchor near = code.lines[part].anchor;
    const int loop = line_with(code, "for xi");
    const StmtId unlisted = children(ir[ir[code.lines[loop].stmt].as<For>()->body]).front();
    const int other = line_with(code, "second[");

    const Samples samples{.counts = {{near.stmt, {}, 1}, {near.stmt, ir[near.part]->args[0]->id, 3}}};
    const Profile profile{.total_ms = 10, .statements = {{near.stmt, 4}, {unlisted, 1}, {code.lines[other].stmt, 4.5}}};
    const Heat heat = heat_of_statements(code, ir, result_->lowered->program, profile, samples);
    EXPECT_NEAR(heat[loop], 0.1, 1e-9);
    EXPECT_NEAR(heat[part], 0.3, 1e-9);
    EXPECT_NEAR(heat[part + 1], 0.1, 1e-9);
    EXPECT_THAT(hot_loops(code, heat), ElementsAre(loop, other - 1));

    const Listing earlier = after("simplify");
    const StmtId program = result_->lowered->passes[pass_called("simplify")].program;
    EXPECT_NEAR(heat_of_statements(earlier, ir, program, profile, samples)[line_with(earlier, "out[")], 0.4, 1e-9);
}

TEST_F(ReadingCode, EachSampleFindsItsInstructionAndEachInstructionItsLine) {
    recorder_.submit({.text = in_tiles, .size = {SizeChoice::Kind::Given, {{0, 320}, {0, 200}}}});
    const auto measured = recorder_.await_settled();
    const Samples& samples = *measured->samples;
    recorder_.session().request_listing(ListingKind::Assembly);
    const Listing assembly = recorder_.await<ListingResult>()->listing;

    ASSERT_FALSE(samples.spots.empty());
    double in_code = 0;
    for (const Samples::Spot& spot : samples.spots) {
        in_code += static_cast<double>(spot.count) / static_cast<double>(samples.total);
        const auto is_there = [&](const Listing::Line& line) {
            return line.address.instance == spot.instance && line.address.position == spot.position &&
                   std::max(line.address.instruction, 0) == spot.instruction;
        };
        EXPECT_TRUE(spot.position < 0 || std::ranges::any_of(assembly.lines, is_there)) << spot.position;
    }
    const Heat heat = heat_of_instructions(assembly, samples);
    EXPECT_NEAR(std::accumulate(heat.begin(), heat.end(), 0.0), in_code, 1e-9);

    const Listing& code = measured->lowered->listing;
    const auto anchor_of = [&](std::string_view mnemonic) {
        return std::ranges::find_if(assembly.lines,
                                    [&](const Listing::Line& line) {
                                        return line.text.substr(0, line.text.find(' ')).find(mnemonic) !=
                                               std::string::npos;
                                    })
            ->anchor;
    };
    EXPECT_EQ(anchor_of("sqrt"), code.lines[line_with(code, "out[")].anchor);
    EXPECT_THAT(assembly.lines,
                Contains(testing::Field(&Listing::Line::anchor, code.lines[line_with(code, "let near")].anchor)));
    EXPECT_THAT(to_text(assembly, ";"), ContainsRegex("[0-9]+ instructions, [0-9]+ with memory"));
}

} // namespace
} // namespace lw
