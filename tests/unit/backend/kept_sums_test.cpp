#include "engine/lower/machine/program.h"
#include "tests/unit/backend/harness.h"

#include <gmock/gmock.h>

namespace lw::test {
namespace {

const std::string declarations = R"(
    ImageParam in(Int(32), 2, "in");
    Var x("x"), y("y"), xi("xi"), yi("yi");
    Func f("f"), g("g");
    RDom k(0, in.height() - 9, "k");
    RDom window(0, 3, 0, in.height() - 9, "window");
    f(x, y) = x - y;
)";

/// The stores into stack slots that stand in a loop of the machine form.
int slot_stores_in_loops(const Document& document) {
    int stores = 0;
    for (const machine::Unit& unit :
         machine::translate(*document.pipeline().ir, document.lowered().program, {}).units) {
        int depth = 0;
        for (const machine::Instruction& instruction : unit.instructions) {
            depth += (instruction.code == machine::Code::Loop) - (instruction.code == machine::Code::EndLoop);
            stores += depth > 0 && instruction.code == machine::Code::Store &&
                      unit.instructions[instruction.operands[0]].code == machine::Code::Stack;
        }
    }
    return stores;
}

/// With a reduction of some turns, and of none.
bool keeps_sums(const std::string& text) {
    Document document(declarations + text + "g(x, y) = f(x, y); f.compute_root(); g.realize({32, 8});");
    for (const int height : {16, 9}) {
        const Arguments arguments = document.arguments({{0, 32}, {0, 8}}, {{0, 40}, {0, height}});
        EXPECT_EQ(disagreement(document.pipeline(), document.lowered(), arguments), "") << text;
    }
    return slot_stores_in_loops(document) > 0;
}

const std::string tiled =
    "f.update().tile(x, y, xi, yi, 8, 2, TailStrategy::RoundUp).vectorize(xi, 4).unroll(xi).unroll(yi)";

TEST(KeptSums, ATileStaysInRegistersWhileItsReductionRuns) {
    EXPECT_TRUE(keeps_sums("f(x, y) += in(x, k) ^ y;" + tiled + ".reorder(xi, yi, k);"));
    EXPECT_TRUE(keeps_sums("f(x, y) += in(x + window.x, window.y);" + tiled + ".reorder(xi, yi, window.x, window.y);"));
}

TEST(KeptSums, MayReadEachOtherAndAPlaceThatIsNotWritten) {
    EXPECT_TRUE(keeps_sums("RDom r(0, 2, 0, in.height() - 9); f(x, r.x) = f(x, 1 - r.x) ^ f(x, 5) ^ in(x, r.y);"
                           "f.update().unroll(r.x);"));
}

TEST(KeptSums, StayInMemoryIfAnAccessMayOverlapThem) {
    const std::string rows = "RDom r(0, 2, 0, in.height() - 9);";
    for (const char* update :
         {"f(x, r.x) = f(x, r.y) ^ in(x, r.y);", "f(x, r.x) = f(x, in.height() % 4 / 3) ^ in(x, r.y);",
          "f(x, r.x) = f(x, in(x, r.y) % 2) ^ 5;"}) {
        EXPECT_FALSE(keeps_sums(rows + update + "f.update().unroll(r.x);")) << update;
    }
}

TEST(KeptSums, StayInMemoryIfAStoreMayNotRun) {
    EXPECT_FALSE(keeps_sums("k.where(in(0, k) > 0); f(x, y) += in(x, k);" + tiled + ".reorder(xi, yi, k);"));
}

} // namespace
} // namespace lw::test
