// The statements beyond loops and stores, in programs that are built by hand. Each runs interpreted and compiled.

#include "engine/base/cancel.h"
#include "engine/ir/operators.h"
#include "engine/ir/verify.h"
#include "engine/lower/machine/program.h"
#include "engine/runtime/interpreter.h"
#include "tests/unit/backend/harness.h"

#include <gmock/gmock.h>

#include <cmath>
#include <condition_variable>

namespace lw::test {
namespace {

using machine::Code;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Numbers = std::vector<double>;
using Point = std::vector<Expr>;

struct Statements : testing::Test {
    Expr n(int64_t value) { return ir.index(value); }
    StmtId add(Stmt::Node node) { return ir.add(Site{}, std::move(node)); }
    StmtId all(const std::vector<StmtId>& body) { return ir.block({}, body); }
    Expr at(BufferId buffer, const Point& point) { return load(ir, buffer, point); }
    StmtId set(BufferId buffer, const Point& point, Expr value) { return add(Store{buffer, point, value}); }
    BufferId internal(Type type = Type::index()) { return ir.buffers.add({.name = "inner", .type = type}); }

    BufferId output(int64_t extent, Type type = Type::index()) {
        const BufferId id = ir.add_external("out", type, 1, BufferKind::Output, {});
        arguments.buffers[id] = Buffer::allocate(type, {{0, extent}});
        return id;
    }

    Expr scalar(Scalar value) {
        const VarId var = ir.add(Variable{.name = "scalar", .type = value.type, .role = VarRole::Scalar});
        arguments.scalars[var] = value;
        return ir.var(var);
    }
    Expr scalar(int64_t value) { return scalar(Scalar{Type::index(), value}); }

    StmtId loop(int64_t extent, LoopKind kind, const std::function<StmtId(Expr)>& body) {
        const VarId var = ir.add(Variable{.name = "i", .role = VarRole::Loop});
        return add(For{var, n(0), n(extent), kind, body(ir.var(var))});
    }
    StmtId serial(int64_t extent, const std::function<StmtId(Expr)>& body) {
        return loop(extent, LoopKind::Serial, body);
    }
    StmtId parallel(int64_t extent, const std::function<StmtId(Expr)>& body) {
        return loop(extent, LoopKind::Parallel, body);
    }

    Expr snapshot(Expr value) { return ir.var(ir.define("old", VarRole::Snapshot, value)); }
    StmtId let(Expr var) { return add(Let{var->var(), ir[var->var()].definition}); }
    Expr semaphore() { return ir.var(ir.add(Variable{.name = "count", .role = VarRole::Semaphore})); }
    StmtId declare(Expr var, int64_t count) { return add(Semaphore{var->var(), n(count)}); }
    StmtId acquire(Expr var, int64_t count = 1) { return add(Signal{Signal::Kind::Acquire, var, n(count)}); }
    StmtId release(Expr var, int64_t count = 1) { return add(Signal{Signal::Kind::Release, var, n(count)}); }

    std::unique_ptr<Executable> compile(StmtId root, GuardPage guard = GuardPage::None) {
        EXPECT_EQ(find_fault(ir, root), std::nullopt);
        return shared_jit().compile(pipeline, {.program = root}, host_target(), {}, guard).executable;
    }

    /// Gives what is in the buffer, and zeroes it for the next run.
    Numbers take(BufferId id) {
        const Buffer& buffer = arguments.buffers.at(id);
        Numbers numbers(element_count(buffer));
        for (int64_t i = 0; i < std::ssize(numbers); ++i) {
            numbers[i] = element(buffer, i).to_double();
            set_element(buffer, i, Scalar{buffer.type()});
        }
        return numbers;
    }

    /// What the program leaves in the buffer, which must be the same however it is run.
    Numbers result(StmtId root, BufferId id) {
        compile(root)->run(arguments);
        Numbers compiled = take(id);
        for (const auto leader : {Interpreter::Side::Producer, Interpreter::Side::Consumer}) {
            Interpreter interpreter(ir);
            interpreter.leader = leader;
            interpreter.run(root, arguments);
            EXPECT_EQ(take(id), compiled);
        }
        return compiled;
    }

    std::vector<machine::Instruction> instructions(StmtId root, Code code) const {
        std::vector<machine::Instruction> found;
        for (const machine::Unit& unit : machine::translate(ir, root).units) {
            std::ranges::copy_if(unit.instructions, std::back_inserter(found),
                                 [&](const machine::Instruction& each) { return each.code == code; });
        }
        return found;
    }

    /// A producer passes `rows` rows of four to `consume` through a ring of two, each side with a parallel loop.
    StmtId ring(int64_t rows, const std::function<StmtId(Expr, Expr)>& consume, int64_t room = 2) {
        const BufferId slots = internal();
        const Expr filled = semaphore();
        const Expr empty = semaphore();
        const StmtId producer = serial(rows, [&](Expr y) {
            const StmtId row = parallel(4, [&](Expr x) { return set(slots, {x, y % 2}, y * 4 + x); });
            return all({acquire(empty), row, release(filled)});
        });
        const StmtId consumer = serial(rows, [&](Expr y) {
            const StmtId row = parallel(4, [&](Expr x) { return consume(y * 4 + x, at(slots, {x, y % 2})); });
            return all({acquire(filled), row, release(empty)});
        });
        return all({add(Allocate{slots, {{n(0), n(4)}, {n(0), n(2)}}}), declare(filled, 0), declare(empty, room),
                    add(Fork{producer, consumer}), add(Free{slots})});
    }

    /// Rings in a parallel loop, in the producer of another Fork. Each element ends as zero if all goes well.
    Numbers nested_forks() {
        const BufferId out = output(6 * 80);
        const Expr done = semaphore();
        const StmtId rings = parallel(6, [&](Expr task) {
            const auto consume = [&](Expr i, Expr value) { return set(out, {task * 80 + i}, value - i + 1); };
            return all({ring(20, consume), release(done)});
        });
        // These tasks wait, in the pool, for work that needs the pool.
        const StmtId waiters = parallel(6, [&](Expr) { return acquire(done); });
        const StmtId last = serial(6 * 80, [&](Expr i) { return set(out, {i}, at(out, {i}) - 1); });
        return result(all({declare(done, 0), add(Fork{rings, all({waiters, last})})}), out);
    }

    Pipeline pipeline;
    Ir& ir = *pipeline.ir;
    Arguments arguments;
};

TEST_F(Statements, ASnapshotKeepsWhatALaterStoreOverwrites) {
    for (const int lanes : {1, 4}) {
        const BufferId out = output(8);
        const Expr first = lanes == 1 ? n(0) : ramp(n(0), n(1), lanes);
        const Expr a = snapshot(at(out, {first}));
        const Expr b = snapshot(at(out, {first + 4}));
        const Expr sum = ir.var(ir.define("sum", VarRole::Temporary, a + b));
        const StmtId fibonacci = serial(10, [&](Expr) {
            return all({let(a), let(b), let(sum), set(out, {first}, b), set(out, {first + 4}, sum)});
        });
        const Numbers got = result(all({set(out, {first + 4}, broadcast(n(1), lanes)), fibonacci}), out);
        EXPECT_EQ(got[lanes - 1], 55);
        EXPECT_EQ(got[lanes + 3], 89);
    }
}

TEST_F(Statements, StorageLiesInTheOrderAndMemoryThatItAsksFor) {
    struct Case {
        MemoryType memory;
        Expr width;
        /// Of its Allocate instruction: none on the stack, one on the heap, and two if the run decides.
        size_t operands;
    };
    for (const auto& [memory, width, operands] : {Case{MemoryType::Auto, n(8), 0},
                                                  {MemoryType::Heap, n(8), 1},
                                                  {MemoryType::Register, n(8), 0},
                                                  {MemoryType::Auto, n(9000), 1},
                                                  {MemoryType::Stack, n(9000), 0},
                                                  {MemoryType::Stack, scalar(8), 2},
                                                  {MemoryType::Stack, scalar(9000), 2}}) {
        const BufferId out = output(3);
        const BufferId pixels = internal();
        const Expr x = ramp(width - 8, n(1), 8);
        const StmtId root = serial(3, [&](Expr i) {
            return all({add(Allocate{pixels, {{n(0), width}, {n(-1), n(3)}}, {1, 0}, memory}),
                        serial(3, [&](Expr c) { return set(pixels, {x, c - 1}, x - width + c * 10); }),
                        set(out, {i}, at(pixels, {width - 1, i - 1})), add(Free{pixels})});
        });
        EXPECT_THAT(result(root, out), ElementsAre(-1, 9, 19));
        EXPECT_EQ(instructions(root, Code::Store).at(0).payload, 3);
        const auto allocations = instructions(root, Code::Allocate);
        EXPECT_EQ(allocations.empty() ? 0 : allocations[0].operands.size(), operands);
    }
}

TEST_F(Statements, AConstantBufferIsNoPartOfItsUnits) {
    const BufferId table = ir.buffers.add({.name = "table",
                                           .type = Type::unsigned_int(8),
                                           .kind = BufferKind::Constant,
                                           .dimensions = {{n(-1), n(2), n(1)}},
                                           .contents = {std::byte{5}, std::byte{7}}});
    const BufferId out = output(2, Type::unsigned_int(8));
    const StmtId root = serial(2, [&](Expr i) { return set(out, {i}, at(table, {i - 1})); });
    EXPECT_THAT(result(root, out), ElementsAre(5, 7));
    ir.buffers[table].contents[1] = std::byte{9};
    EXPECT_THAT(result(root, out), ElementsAre(5, 9));
}

TEST_F(Statements, ABranchOnAStrideMakesItAConstant) {
    const BufferId in = ir.add_external("in", Type::index(), 1, BufferKind::Input, {});
    ir.buffers[in].layout = ir.buffers[in].dimensions;
    const Expr stride = ir.buffers[in].dimensions[0].stride;
    const BufferId out = output(4);
    const Expr x = ramp(n(0), n(1), 4);
    const auto copy = [&] { return set(out, {x}, at(in, {x})); };
    const auto branches = [&] {
        const StmtId others = add(If{binary(Op::NotEqual, stride, 3), copy(), copy()});
        return add(If{both(less(n(0), scalar(1)), equal(stride, n(1))), copy(), others});
    };
    std::array<int32_t, 16> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (const StmtId root : {branches(), serial(2, [&](Expr) { return branches(); })}) {
        EXPECT_THAT(instructions(root, Code::Load), ElementsAre(testing::Field(&machine::Instruction::payload, 1),
                                                                testing::Field(&machine::Instruction::payload, 3)));
        for (const int step : {1, 3, 5}) {
            arguments.buffers[in] = Buffer(Type::index(), {{0, 4, step}}, numbers.data());
            EXPECT_THAT(result(root, out), ElementsAre(0, step, 2 * step, 3 * step));
        }
    }
}

TEST_F(Statements, AGuardPageStopsAnAccessOutsideAnyAllocation) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const BufferId out = output(2);
    const BufferId small = internal();
    const Expr where = scalar(0);
    const StmtId root = serial(2, [&](Expr i) {
        return all({add(Allocate{small, {{n(0), n(3)}}}), set(small, {where}, i), set(out, {i}, at(small, {n(2)})),
                    add(Free{small})});
    });
    for (const auto& [guard, outside] : {std::pair(GuardPage::Before, -1), {GuardPage::After, 3}}) {
        const auto executable = compile(root, guard);
        arguments.scalars[where->var()].payload = 2;
        executable->run(arguments);
        EXPECT_THAT(take(out), ElementsAre(0, 1));
        arguments.scalars[where->var()].payload = outside;
        EXPECT_DEATH(executable->run(arguments), "");
    }
}

TEST_F(Statements, MessagesSpellValuesAsHalideDoes) {
    const std::vector<Expr> values{scalar({Type::signed_int(8), -3}), scalar(Scalar::highest(Type::unsigned_int(64))),
                                   scalar(Scalar::from_double(Type::floating(32), 1.5)),
                                   scalar(Scalar::from_double(Type::floating(64), -250)), scalar({Type::boolean(), 1})};
    const std::string message = "{} {} {{{}}} {} {}";
    const std::string wanted = "-3 18446744073709551615 {1.500000} -2.500000e+02 true";
    const StmtId root = serial(
        2, [&](Expr i) { return all({add(Print{message, values}), add(Check{less(i, n(1)), message, values})}); });
    std::vector<std::string> lines;
    Interpreter interpreter(ir);
    interpreter.printer = [&](std::string_view line) { lines.emplace_back(line); };
    const auto executable = compile(root);
    executable->print_to(interpreter.printer);
    EXPECT_THAT([&] { interpreter.run(root, arguments); }, ThrowsMessage<RunError>(wanted));
    EXPECT_THAT([&] { executable->run(arguments); }, ThrowsMessage<RunError>(wanted));
    EXPECT_THROW(executable->run_quietly(arguments), RunError);
    EXPECT_EQ(lines, std::vector(4, wanted));
}

TEST_F(Statements, LinesFromManyThreadsStayWhole) {
    const auto executable = compile(parallel(500, [&](Expr i) { return add(Print{"a {} b", {i % 1}}); }));
    testing::internal::CaptureStderr();
    executable->run(arguments);
    executable->sample(arguments, {});
    std::string wanted;
    for (int i = 0; i < 500; ++i) {
        wanted += "a 0 b\n";
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), wanted);
}

TEST_F(Statements, StrictFloatsAreNeitherFoldedNorFused) {
    const Type real = Type::floating(32);
    const auto constant = [&](double value) { return ir.constant(Scalar::from_double(real, value)); };
    pipeline.strict_float = ir.strict_float = true;
    const BufferId out = output(5, real);
    const Expr nan = scalar(Scalar::from_double(real, std::nan("")));
    const Expr near_one = scalar(Scalar::from_double(real, 1 + 0x1p-12));
    const StmtId root =
        all({set(out, {n(0)}, near_one), serial(1, [&](Expr) {
                 const Expr loaded = at(out, {n(0)});
                 return all({set(out, {n(1)}, cast(real, less_equal(nan, nan))),
                             set(out, {n(2)}, cast(real, equal(min(constant(1), nan), constant(1)))),
                             set(out, {n(3)}, (loaded * constant(0) + constant(5)) / constant(3)),
                             set(out, {n(4)}, constant(1) / (scalar(Scalar::from_double(real, -0.0)) + constant(0))),
                             set(out, {n(0)}, loaded * loaded - constant(1))});
             })});
    EXPECT_THAT(result(root, out), ElementsAre(0x1p-11, 0, 0, 5.0F / 3, HUGE_VAL));
}

TEST_F(Statements, APrefetchMayLieOutsideItsBuffer) {
    const BufferId out = output(2);
    const StmtId root = serial(2, [&](Expr i) { return all({add(Prefetch{out, {i + (1 << 29)}}), set(out, {i}, i)}); });
    EXPECT_THAT(result(root, out), ElementsAre(0, 1));
    EXPECT_EQ(instructions(root, Code::Prefetch).size(), 1);
}

TEST_F(Statements, AnAtomicStepLosesNoUpdate) {
    using Step = std::function<StmtId(BufferId, Expr)>;
    const BufferId twin = output(2);
    const auto bump = [&](BufferId out, Expr bin) { return set(out, {bin}, at(out, {bin}) + 1); };
    const Step clamped = [&](BufferId out, Expr bin) {
        const Expr old = snapshot(at(out, {bin}));
        return all({let(old), set(out, {bin}, min(old + 1, ir.constant(old->type, 1 << 20)))});
    };
    const Step guarded = [&](BufferId out, Expr bin) {
        return add(If{less(bin, scalar(2)), add(If{less(at(out, {bin}), n(1 << 20)), bump(out, bin)})});
    };
    const Step tuple = [&](BufferId out, Expr bin) {
        const Expr a = snapshot(at(out, {bin}));
        const Expr b = snapshot(at(twin, {bin}));
        return all({let(a), let(b), set(out, {bin}, a + 1), set(twin, {bin}, b + a)});
    };
    struct Case {
        Step step;
        Type type;
        Code code;
    };
    for (const Case& each : {Case{bump, Type::index(), Code::Update},
                             {bump, Type::floating(32), Code::Update},
                             {clamped, Type::signed_int(64), Code::Commit},
                             {clamped, Type::floating(32), Code::Commit},
                             {guarded, Type::index(), Code::Commit},
                             {tuple, Type::index(), Code::Lock}}) {
        const BufferId out = output(2, each.type);
        const auto count = [&](LoopKind kind, int64_t turns) {
            return loop(8, kind, [&](Expr) {
                return serial(turns, [&](Expr i) { return add(Atomic{each.step(out, i % 2)}); });
            });
        };
        EXPECT_THAT(result(count(LoopKind::Parallel, 10), out), Each(40));
        const StmtId contended = count(LoopKind::Parallel, 100'000);
        compile(contended)->run(arguments);
        EXPECT_THAT(take(out), Each(400'000));
        EXPECT_EQ(instructions(contended, each.code).size(), 1);
        EXPECT_EQ(instructions(count(LoopKind::Serial, 10), each.code).size(), 0);
    }
}

TEST_F(Statements, ACheckThatFailsInAnAtomicStepLetsGoOfItsLock) {
    const BufferId a = output(1);
    const BufferId b = output(1);
    const auto executable = compile(parallel(64, [&](Expr) {
        const Expr old = snapshot(at(a, {n(0)}));
        return add(
            Atomic{all({let(old), add(Check{less(old, n(9)), "full"}), set(a, {n(0)}, old + 1), set(b, {n(0)}, old)})});
    }));
    for (int run = 0; run < 2; ++run) {
        EXPECT_THAT([&] { executable->run(arguments); }, ThrowsMessage<RunError>("full"));
    }
}

TEST_F(Statements, TheSidesOfAForkAreInProgressAtOnce) {
    std::mutex mutex;
    std::condition_variable arrived;
    int present = 0;
    int meetings = 0;
    const auto executable = compile(add(Fork{add(Print{"producer"}), add(Print{"consumer"})}));
    // Neither side can leave its print before the other has entered its own.
    executable->print_to([&](std::string_view) {
        std::unique_lock lock(mutex);
        ++present;
        arrived.notify_all();
        meetings += arrived.wait_for(lock, std::chrono::minutes(1), [&] { return present == 2; }) ? 1 : 0;
    });
    executable->run(arguments);
    EXPECT_EQ(meetings, 2);
}

TEST_F(Statements, ForksNestWithParallelLoopsOnAnyNumberOfThreads) {
    // A new process, since the number is read once.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run_on = [&](const char* threads) {
        setenv("HL_NUM_THREADS", threads, 1);
        EXPECT_THAT(nested_forks(), Each(0));
        std::_Exit(HasFailure() ? 1 : 0);
    };
    for (const char* threads : {"1", "2", "7"}) {
        EXPECT_EXIT(run_on(threads), testing::ExitedWithCode(0), "") << threads;
    }
}

TEST_F(Statements, TheInterpreterShowsWhatIsWrongWithAFork) {
    const BufferId out = output(16);
    const auto copy = [&](Expr i, Expr value) { return set(out, {i}, value); };
    const StmtId overrun = ring(4, copy, 3);
    Interpreter(ir).run(overrun, arguments);
    EXPECT_EQ(take(out)[0], 8);
    const StmtId stuck = ring(4, copy, 0);
    EXPECT_THAT([&] { Interpreter(ir).run(stuck, arguments); }, ThrowsMessage<InternalError>(HasSubstr("waits")));
}

TEST_F(Statements, AFailureOrACancelReleasesTheSideThatWaits) {
    const Expr never = semaphore();
    const auto failing = [&] { return add(Check{less(scalar(1), n(0)), "broken"}); };
    for (const Fork& fork : {Fork{failing(), acquire(never)}, Fork{acquire(never), failing()}}) {
        const auto executable = compile(all({declare(never, 0), add(fork)}));
        EXPECT_THAT([&] { executable->run(arguments); }, ThrowsMessage<RunError>("broken"));
    }
    const auto executable =
        compile(all({declare(never, 0), add(Fork{all({add(Print{"now"}), acquire(never)}), acquire(never)})}));
    const std::stop_source stop;
    executable->print_to([&](std::string_view) { stop.request_stop(); });
    EXPECT_THROW(executable->run(arguments, stop.get_token()), Cancelled);
}

TEST_F(Statements, TheSamplerSeesAProducerAndNotTheWaitForIt) {
    const BufferId out = output(1, Type::floating(32));
    const Expr done = semaphore();
    const StmtId work = set(out, {n(0)}, ir.make(Op::Cos, Type::floating(32), std::array{at(out, {n(0)})}));
    const StmtId wait = acquire(done);
    const StmtId producer = all({serial(1'000'000, [&](Expr) { return work; }), release(done)});
    const auto executable = compile(all({declare(done, 0), add(Fork{producer, wait})}));
    Samples samples;
    while (samples.total - samples.idle < 300) {
        samples.add(executable->sample(arguments, {}));
    }
    std::map<StmtId, int64_t> counts;
    for (const Samples::Count& each : samples.counts) {
        counts[each.stmt] += each.count;
    }
    EXPECT_GT(counts[work], 10 * (counts[wait] + samples.unattributed));
}

TEST_F(Statements, ACachedResultServesLaterTurnsAndRuns) {
    const BufferId out = output(4);
    const Expr factor = scalar(3);
    const auto memoized = [&](Expr i) {
        const BufferId row = internal();
        const StmtId fill = serial(2, [&](Expr x) { return set(row, {i % 2 + x}, (i % 2 + x) * factor); });
        return all({add(Allocate{row, {{i % 2, n(2)}}}), add(Cached{{row}, {factor}, fill}),
                    set(out, {i}, at(row, {i % 2 + 1})), add(Free{row})});
    };
    // Inside a nest, two regions are each needed twice. The last is at the root.
    const StmtId root = all({serial(4, memoized), memoized(n(0))});
    EXPECT_THAT(result(root, out), ElementsAre(3, 6, 3, 6));
    const auto executable = compile(root);
    for (const auto& [value, hits, misses] : {std::tuple(3, 2, 3), {3, 7, 3}, {5, 9, 6}, {3, 14, 6}}) {
        arguments.scalars[factor->var()].payload = value;
        executable->run(arguments);
        EXPECT_THAT(take(out), ElementsAre(value, 2 * value, value, 2 * value));
        EXPECT_EQ(executable->memo_counts().hits, hits);
        EXPECT_EQ(executable->memo_counts().misses, misses);
    }
}

TEST(MemoCache, DropsWhatWasUsedLongestAgo) {
    MemoCache cache(25'000);
    std::vector<std::byte> bytes(30'000);
    const auto keep = [&](int64_t key, size_t size) {
        cache.remember({0}, {&key, 1}, std::array{std::span(bytes).first(size)});
    };
    const auto has = [&](int64_t key, size_t size) {
        return cache.recall({0}, {&key, 1}, std::array{std::span(bytes).first(size)});
    };
    keep(1, 10'000);
    keep(2, 10'000);
    EXPECT_TRUE(has(1, 10'000));
    keep(3, 10'000);
    EXPECT_FALSE(has(2, 10'000));
    EXPECT_TRUE(has(1, 10'000));
    keep(4, 30'000);
    EXPECT_TRUE(has(4, 30'000));
    EXPECT_FALSE(has(1, 10'000));
}

} // namespace
} // namespace lw::test
