// The interpreter as a stand-in for a device, on kernels that are built by hand: right ones, and each with one fault.

#include "engine/base/diagnostics.h"
#include "engine/ir/operators.h"
#include "engine/runtime/interpreter.h"

#include <gmock/gmock.h>

#include <functional>

namespace lw::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct InterpretedKernel : testing::TestWithParam<bool> {
    using Body = std::function<std::vector<StmtId>(Expr block, Expr thread)>;

    Expr n(int64_t value) { return ir.index(value); }
    StmtId add(Stmt::Node node) { return ir.add(Site{}, std::move(node)); }
    StmtId all(const std::vector<StmtId>& body) { return ir.block({}, body); }
    Expr at(BufferId buffer, Expr x) { return load(ir, buffer, std::vector{x}); }
    StmtId set(BufferId buffer, Expr x, Expr value) { return add(Store{buffer, {x}, value}); }
    VarId counter() { return ir.add(Variable{.name = "i", .role = VarRole::Loop}); }
    StmtId to_device(BufferId buffer, bool will_write) { return add(Transfer{buffer, MemorySide::Device, will_write}); }
    StmtId to_host(BufferId buffer, bool will_write) { return add(Transfer{buffer, MemorySide::Host, will_write}); }

    /// Two blocks of four threads, with four elements of `tile` for each block.
    StmtId kernel(const Body& body) {
        const VarId block = counter();
        const VarId thread = counter();
        const StmtId inside =
            all({add(Allocate{tile, {{n(0), n(4)}}, {}, MemoryType::GpuShared}),
                 add(For{thread, n(0), n(4), LoopKind::GpuThread, all(body(ir.var(block), ir.var(thread)))}),
                 add(Free{tile})});
        return add(Kernel{add(For{block, n(0), n(2), LoopKind::GpuBlock, inside})});
    }

    StmtId program(const Body& body) { return all({to_device(out, true), kernel(body), to_host(out, false)}); }

    std::vector<int32_t> result(StmtId root) {
        std::vector<int32_t> numbers(8);
        Interpreter interpreter(ir, {}, GuardPage::After);
        interpreter.reverses_threads = GetParam();
        interpreter.run(root, {.buffers = {{out, Buffer(Type::index(), {{0, 8, 1}}, numbers.data())}}});
        return numbers;
    }

    std::string fault_in(StmtId root) {
        try {
            result(root);
        } catch (const InternalError& error) {
            return error.what();
        }
        return "none";
    }

    /// Twice fills the tile and adds it, mirrored, to the output.
    StmtId mirror_twice(bool waits_before_reads, bool waits_after_reads) {
        return program([&](Expr b, Expr t) {
            const VarId turn = counter();
            const StmtId body =
                all({set(tile, t, t + ir.var(turn) * 10 + b * 100), waits_before_reads ? add(Barrier{}) : StmtId{},
                     set(out, b * 4 + t, at(out, b * 4 + t) + at(tile, n(3) - t)),
                     waits_after_reads ? add(Barrier{}) : StmtId{}});
            return std::vector{add(For{turn, n(0), n(2), LoopKind::Serial, body})};
        });
    }

    StmtId fill() {
        return kernel([&](Expr b, Expr t) { return std::vector{set(out, b * 4 + t, at(out, b * 4 + t) + t)}; });
    }

    Ir ir;
    BufferId out = ir.add_external("out", Type::index(), 1, BufferKind::Output, {});
    BufferId tile = ir.buffers.add({.name = "tile", .type = Type::index()});
};

TEST_P(InterpretedKernel, ThreadsMeetAtBarriers) {
    EXPECT_THAT(result(mirror_twice(true, true)), ElementsAre(16, 14, 12, 10, 216, 214, 212, 210));
}

TEST_P(InterpretedKernel, FindsAMissingBarrier) {
    EXPECT_THAT(fault_in(mirror_twice(false, true)), HasSubstr("a race on 'tile'"));
    EXPECT_THAT(fault_in(mirror_twice(true, false)), HasSubstr("a race on 'tile'"));
}

TEST_P(InterpretedKernel, FindsABarrierThatSomeThreadsMiss) {
    const StmtId skipped = program([&](Expr, Expr t) { return std::vector{add(If{less(t, n(3)), add(Barrier{})})}; });
    EXPECT_THAT(fault_in(skipped), HasSubstr("do not reach the same barrier"));
    const StmtId parted =
        program([&](Expr, Expr t) { return std::vector{add(If{less(t, n(3)), add(Barrier{}), add(Barrier{})})}; });
    EXPECT_THAT(fault_in(parted), HasSubstr("do not reach the same barrier"));
}

TEST_P(InterpretedKernel, EachThreadHasItsOwnStorage) {
    const BufferId own = ir.buffers.add({.name = "own", .type = Type::index()});
    const StmtId root = program([&](Expr b, Expr t) {
        return std::vector{add(Allocate{own, {{n(0), n(1)}}}), set(own, n(0), t + 1), add(Barrier{}),
                           set(out, b * 4 + t, at(own, n(0))), add(Free{own})};
    });
    EXPECT_THAT(result(root), ElementsAre(1, 2, 3, 4, 1, 2, 3, 4));
}

TEST_P(InterpretedKernel, DeviceMemoryNeedsAFenceAndOneBlock) {
    const auto pass_on = [&](bool fences, int64_t distance) {
        return program([&](Expr b, Expr t) {
            const Expr other = (b * 4 + distance) % 8;
            return std::vector{add(If{less(t, n(1)), set(out, b * 4, b + 5)}), add(Barrier{fences}),
                               add(If{less(n(0), t), set(out, b * 4 + t, at(out, other))})};
        });
    };
    EXPECT_THAT(result(pass_on(true, 0)), ElementsAre(5, 5, 5, 5, 6, 6, 6, 6));
    EXPECT_THAT(fault_in(pass_on(false, 0)), HasSubstr("a race on 'out'"));
    EXPECT_THAT(fault_in(pass_on(true, 4)), HasSubstr("a race on 'out'"));
}

TEST_P(InterpretedKernel, OnlyEqualStoresMayMeet) {
    const auto overlapping = [&](int64_t mark) {
        return program([&](Expr b, Expr t) { return std::vector{set(out, b * 2 + t, b * mark + t + 1)}; });
    };
    EXPECT_THAT(result(overlapping(2)), ElementsAre(1, 2, 3, 4, 5, 6, 0, 0));
    EXPECT_THAT(fault_in(overlapping(7)), HasSubstr("a race on 'out'"));
}

TEST_P(InterpretedKernel, AFailedCheckExcusesARace) {
    const StmtId root =
        program([&](Expr, Expr t) { return std::vector{add(Check{less(n(0), t), "too small"}), set(out, n(0), t)}; });
    EXPECT_THROW(result(root), RunError);
}

TEST_P(InterpretedKernel, OnlyAtomicUpdatesMayMeet) {
    const auto count = [&](Expr t) { return set(out, t % 2, at(out, t % 2) + 1); };
    EXPECT_THAT(result(program([&](Expr, Expr t) { return std::vector{add(Atomic{count(t)})}; })),
                ElementsAre(4, 4, 0, 0, 0, 0, 0, 0));
    EXPECT_THAT(fault_in(program([&](Expr, Expr t) { return std::vector{count(t)}; })), HasSubstr("a race on 'out'"));
    const StmtId peeks =
        program([&](Expr, Expr t) { return std::vector{add(Atomic{count(t)}), set(tile, t, at(out, n(0)))}; });
    EXPECT_THAT(fault_in(peeks), HasSubstr("a race on 'out'"));
}

TEST_P(InterpretedKernel, FindsEachUseOfAStaleCopy) {
    const auto on_host = [&] { return set(out, n(0), at(out, n(1)) + 8); };
    EXPECT_THAT(result(all({to_device(out, true), fill(), to_host(out, true), on_host(), to_device(out, true), fill(),
                            to_host(out, false)})),
                ElementsAre(9, 2, 4, 6, 0, 2, 4, 6));
    EXPECT_THAT(fault_in(fill()), HasSubstr("no transfer has put it"));
    EXPECT_THAT(fault_in(all({to_device(out, true), fill()})), HasSubstr("read on the host, where its copy is stale"));
    EXPECT_THAT(fault_in(all({to_device(out, false), fill(), to_host(out, false)})), HasSubstr("stale"));
    EXPECT_THAT(fault_in(all({to_device(out, true), fill(), on_host(), to_host(out, false)})), HasSubstr("stale"));
    EXPECT_THAT(fault_in(all({on_host(), to_device(out, true), fill(), to_host(out, false)})),
                HasSubstr("read on the device, where its copy is stale"));
}

INSTANTIATE_TEST_SUITE_P(EitherOrder, InterpretedKernel, testing::Bool());

} // namespace
} // namespace lw::test
