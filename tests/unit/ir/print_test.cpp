#include "engine/ir/operators.h"
#include "engine/ir/print.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

struct Printing : testing::Test {
    Expr variable(const std::string& name, Type type = Type::index(), VarRole role = VarRole::Scalar) {
        return ir.var(ir.add(Variable{.name = name, .type = type, .role = role}));
    }
    /// Just as given, so that these tests do not depend on folding.
    Expr node(Op op, std::vector<Expr> args, const std::string& name = {}) {
        const bool tests = op >= Op::Equal && op <= Op::Not;
        return ir.written(ir.origins.add({.name = name}), op, tests ? Type::boolean() : args[0]->type, args);
    }

    Ir ir;
    Type real = Type::floating(32);
    Expr low = variable("low");
    Expr high = variable("high");
    Expr x = variable("x");
    Expr y = variable("y");
    Expr a = variable("a", real);
    Expr b = variable("b", real);
    BufferId grey = ir.buffers.add({.name = "grey", .type = real});
};

TEST_F(Printing, ParenthesesStandOnlyWhereTheyMatter) {
    EXPECT_EQ(to_string(node(Op::Add, {node(Op::Mul, {a, b}), a})), "a * b + a");
    EXPECT_EQ(to_string(node(Op::Mul, {node(Op::Add, {a, b}), a})), "(a + b) * a");
    EXPECT_EQ(to_string(node(Op::Sub, {node(Op::Sub, {a, b}), a})), "a - b - a");
    EXPECT_EQ(to_string(node(Op::Sub, {a, node(Op::Sub, {b, a})})), "a - (b - a)");
    EXPECT_EQ(to_string(node(Op::Div, {a, node(Op::Mul, {b, a})})), "a / (b * a)");
    EXPECT_EQ(to_string(node(Op::ShiftLeft, {node(Op::Add, {x, y}), x})), "(x + y) << x");
    EXPECT_EQ(to_string(node(Op::Equal, {node(Op::BitAnd, {x, y}), x})), "(x & y) == x");
    const Expr test = node(Op::Less, {x, y});
    EXPECT_EQ(to_string(node(Op::Or, {node(Op::And, {test, test}), node(Op::Not, {test})})),
              "(x < y && x < y) || !(x < y)");
}

TEST_F(Printing, SumsReadAsPeopleWriteThem) {
    EXPECT_EQ(to_string(y * 8 - x - 1), "8 * y - x - 1");
    EXPECT_EQ(to_string(ir.index(7) - x), "7 - x");
    EXPECT_EQ(to_string(x - variable("x")), "x - x");
    EXPECT_EQ(to_string(x / 8 * 8), "8 * (x / 8)");
    EXPECT_EQ(to_string(x / 8 * -1), "-(x / 8)");
    EXPECT_EQ(to_string((x + 63) / 64), "ceil_div(x, 64)");
    EXPECT_EQ(to_string(node(Op::Less, {ir.index(0), x})), "x > 0");
}

TEST_F(Printing, ConstantsKeepTheirValueAndKind) {
    EXPECT_EQ(to_string(ir.constant(Scalar::from_double(real, 0.1))), "0.1f");
    EXPECT_EQ(to_string(ir.constant(Scalar::from_double(Type::floating(64), 2))), "2.0");
    EXPECT_EQ(to_string(ir.constant(Scalar::highest(Type::unsigned_int(64)))), "18446744073709551615");
}

TEST_F(Printing, AClampIsRecognisedInAnyOrderOfOperands) {
    EXPECT_EQ(to_string(node(Op::Max, {node(Op::Min, {x, high}), low})), "clamp(x, low, high)");
    EXPECT_EQ(to_string(node(Op::Max, {low, node(Op::Min, {high, x})})), "clamp(x, low, high)");
    EXPECT_EQ(to_string(node(Op::Max, {x, node(Op::Min, {high, low})})), "max(x, min(high, low))");
}

TEST_F(Printing, AVectorAccessGivesItsLanes) {
    const Expr dense[] = {ramp(x, ir.index(1), 8), (y + 1) % 4};
    EXPECT_EQ(to_string(load(ir, grey, dense)), "grey[x :8, (y + 1) % 4]");
    const Expr strided[] = {ramp(x * 2, ir.index(2), 4), y};
    EXPECT_EQ(to_string(load(ir, grey, strided)), "grey[2 * x :4 step 2, y]");
}

TEST_F(Printing, TextGrowsWithNodesNotWithPaths) {
    Expr value = a;
    for (int level = 0; level < 200; level++) {
        value = node(Op::Add, {node(Op::Mul, {value, b}), value});
    }
    EXPECT_LT(to_string(value).size(), 200U * 60);
}

TEST_F(Printing, AValueThatTheUserNamedGetsItsOwnLine) {
    const Expr falling = node(Op::Sub, {a, b}, "falling");
    const StmtId store = ir.add({}, Store{grey, {x}, node(Op::Mul, {falling, a})});
    EXPECT_EQ(to_string(ir, store), "let falling = a - b\n"
                                    "grey[x] = falling * a\n");
}

TEST_F(Printing, OnlyAnUpdateInPlaceIsAnIncrement) {
    const Expr sum = node(Op::Add, {load(ir, grey, {&x, 1}), a});
    EXPECT_EQ(to_string(ir, ir.add({}, Store{grey, {x}, sum})), "grey[x] += a\n");
    EXPECT_EQ(to_string(ir, ir.add({}, Store{grey, {y}, sum})), "grey[y] = grey[x] + a\n");
}

TEST_F(Printing, ChecksAndBoundsFoldAwayAndCopiesOfALoopAreLabelled) {
    const VarId last = ir.define("grey.x.max", VarRole::Bound, high - 1);
    const Expr inner = variable("x", Type::index(), VarRole::Loop);
    const StmtId store = ir.add({}, Store{grey, {inner, x}, a});
    const StmtId steady =
        ir.add({}, For{inner->var(), low, ir.var(last) - low + 1, LoopKind::Serial, store, LoopPart::Steady});
    const StmtId body = ir.block({}, {ir.add({}, Check{less(low, high)}), ir.add({}, Let{last, high - 1}), steady});
    const StmtId root = ir.add({}, For{x->var(), ir.index(0), ir.index(4), LoopKind::Parallel, body});

    EXPECT_EQ(to_string(ir, root), "parallel x in [0, 4)\n"
                                   "  // 1 check and 1 bound\n"
                                   "    check low < high\n"
                                   "    let grey.x.max = high - 1\n"
                                   "  for x_2 in [low, grey.x.max]  // steady state\n"
                                   "    grey[x_2, x] = a\n");
    EXPECT_TRUE(print(ir, root).lines[1].starts_folded);
}

TEST_F(Printing, ThreadsAndCachesSayWhatTheyDo) {
    const auto add = [&](Stmt::Node made) { return ir.add({}, std::move(made)); };
    const Expr ready = variable("grey.ready", Type::index(), VarRole::Semaphore);
    const Expr row = load(ir, grey, std::array{ramp(x, ir.index(1), 8)});
    const Expr sum = ir.make(Op::Reduce, real, {&row, 1}, static_cast<int>(Op::Add));
    const StmtId update = add(Atomic{add(Store{grey, {y}, load(ir, grey, {&y, 1}) + sum})});
    const StmtId producer =
        ir.block({}, {add(Cached{{grey}, {x, a}, update}), add(Signal{Signal::Kind::Release, ready, ir.index(1)})});
    const StmtId consumer = ir.block({}, {add(Signal{Signal::Kind::Acquire, ready, high - low}),
                                          add(Prefetch{grey, {x + 16}}), add(Print{"\"{{{}}}\"\tis {}", {x + 1, a}})});
    const StmtId root =
        ir.block({}, {add(Allocate{grey, {{low, x}, {low, y}, {low, ir.index(3)}}, {2, 0, 1}, MemoryType::Stack}),
                      add(Semaphore{ready->var(), ir.index(0)}), add(Fork{producer, consumer})});
    EXPECT_EQ(to_string(ir, root), R"(allocate grey: f32[x, y, 3] on stack  // dimension 2 innermost, then 0, 1
semaphore grey.ready = 0
fork  // on a thread of its own
  cached grey by (x, a)  // runs only on a miss
    atomic
      grey[y] += reduce_add<8>(grey[x :8])
  release grey.ready
meanwhile
  acquire high - low from grey.ready
  prefetch grey[x + 16]
  print "\"\{{x + 1}\}\"\tis {a}"
)");
}

} // namespace
} // namespace lw
