// Every operator and every kind of access, compiled, against the Stmt interpreter. The programs are built by hand and
// without folding, so that the code generator sees exactly what is meant to be tested.

#include "engine/ir/operators.h"
#include "engine/ir/verify.h"
#include "tests/unit/backend/harness.h"
#include "tests/unit/backend/on_device.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace lw::test {
namespace {

constexpr Type f32 = Type::floating(32);
constexpr Type f64 = Type::floating(64);

const std::vector<Type> all_types{Type::boolean(),
                                  Type::signed_int(8),
                                  Type::signed_int(16),
                                  Type::signed_int(32),
                                  Type::signed_int(64),
                                  Type::unsigned_int(8),
                                  Type::unsigned_int(16),
                                  Type::unsigned_int(32),
                                  Type::unsigned_int(64),
                                  f32,
                                  f64};

/// One loop over `x`, in steps of `lanes`, that fills an output for each expression. One thread of the device runs it
/// if the target has one.
class Handmade {
public:
    Handmade(int64_t count, int lanes, GuardedMemory::Guard guard = GuardedMemory::Guard::After)
        : count_(count), lanes_(lanes), memory_(guard), counter_(ir.add(Variable{.name = "x", .role = VarRole::Loop})) {
    }

    /// The lanes of this turn, times `stride`, plus `first`.
    Expr x(int64_t stride = 1, int64_t first = 0) const {
        const Expr base = ir.var(counter_) * (stride * lanes_) + first;
        return lanes_ == 1 ? base : node(Op::Ramp, Type::index(), {base, ir.index(stride)});
    }

    Expr node(Op op, Type element, const std::vector<Expr>& args, int64_t payload = 0) const {
        return ir.written({}, op, element.with_lanes(lanes_), args, payload);
    }

    Expr constant(Scalar value) const { return broadcast(ir.constant(value), lanes_); }

    BufferId buffer(BufferKind kind, Type type, int64_t extent, const std::string& name) {
        const BufferId id = ir.add_external(name, type, 1, kind, {});
        arguments_.buffers[id] = memory_.buffer(type, {{0, extent}});
        fill_with_noise(arguments_.buffers[id], id.index);
        return id;
    }

    Expr input(Type type, const std::function<Scalar(int64_t)>& value_at) {
        const BufferId id = buffer(BufferKind::Input, type, count_, "input");
        for (int64_t i = 0; i < count_; ++i) {
            set_element(arguments_.buffers[id], i, value_at(i));
        }
        return node(Op::Load, type, {x()}, id.index);
    }

    Expr scalar(int64_t value) {
        const VarId var = ir.add(Variable{.name = "scalar", .role = VarRole::Scalar});
        arguments_.scalars[var] = Scalar::from_int(Type::index(), value);
        return ir.var(var);
    }

    void store(BufferId id, Expr coordinate, Expr value, Expr mask = {}) {
        stores_.push_back(ir.add(Site{}, Store{id, {coordinate}, value, mask}));
    }

    void output(const std::string& name, Expr value) {
        store(buffer(BufferKind::Output, value->type.element(), count_, name), x(), value);
    }

    std::string check(const Target& target = host_target(), double tolerance = 1e-6) {
        const Lowered lowered{.program = target.runs_on_vulkan() ? as_kernels() : ir.block({}, {loop_over(stores_)})};
        const std::optional<std::string> fault = find_fault(ir, lowered.program);
        return fault ? *fault : disagreement(pipeline, lowered, arguments_, target, tolerance);
    }

    Pipeline pipeline;
    Ir& ir = *pipeline.ir;

private:
    StmtId loop_over(const std::vector<StmtId>& stores) {
        return ir.add(Site{},
                      For{counter_, ir.index(0), ir.index(count_ / lanes_), LoopKind::Serial, ir.block({}, stores)});
    }

    /// Several, since one can bind only so many buffers.
    StmtId as_kernels() {
        std::vector<StmtId> program;
        const auto transfer_all = [&](MemorySide to, bool writes) {
            for (const auto& [id, buffer] : arguments_.buffers) {
                const bool will_write = writes && ir.buffers[id].kind == BufferKind::Output;
                program.push_back(ir.add(Site{}, Transfer{id, to, will_write}));
            }
        };
        // The gaps in the outputs must keep their noise.
        transfer_all(MemorySide::Host, true);
        transfer_all(MemorySide::Device, true);
        for (auto first = stores_.begin(); first != stores_.end();) {
            const auto end = first + std::min<ptrdiff_t>(stores_.end() - first, 12);
            StmtId body = loop_over({first, end});
            for (const LoopKind kind : {LoopKind::GpuThread, LoopKind::GpuBlock}) {
                const VarId var = ir.add(Variable{.name = "one", .role = VarRole::Loop});
                body = ir.add(Site{}, For{var, ir.index(0), ir.index(1), kind, body});
            }
            program.push_back(ir.add(Site{}, Kernel{body}));
            first = end;
        }
        transfer_all(MemorySide::Host, false);
        return ir.block({}, program);
    }

    int64_t count_;
    int lanes_;
    GuardedMemory memory_;
    VarId counter_;
    Arguments arguments_;
    std::vector<StmtId> stores_;
};

constexpr int64_t edge_count = 24;

std::vector<Scalar> edge_values(Type type) {
    std::vector<Scalar> values;
    if (type.is_float()) {
        for (const double value : {0.0,     1.0,     -1.0,         0.5,           -0.5,         1.5,    2.5,   -2.5,
                                   2.0,     3.0,     -3.0,         0.1,           127.9,        -128.9, 255.5, 256.0,
                                   32768.0, 65535.9, 2147483648.0, -2147483904.0, 4294967296.0, 3e9,    1e19,  -1e19}) {
            values.push_back(Scalar::from_double(type, value));
        }
        return values;
    }
    const int64_t low = Scalar::lowest(type).payload;
    const int64_t high = Scalar::highest(type).payload;
    const int64_t bits = type.bits;
    const auto half = static_cast<int64_t>(static_cast<uint64_t>(high) / 2);
    for (const int64_t value : std::initializer_list<int64_t>{
             0,   1,       -1,   2,        -2,   3,        -3,   7,        -7,    8,        -8,  9,
             low, low + 1, high, high - 1, half, half + 1, bits, bits - 1, -bits, 1 - bits, 100, -100}) {
        values.push_back(Scalar::from_int(type, value));
    }
    return values;
}

Type magnitude_type(Type type) {
    return type.is_int() ? Type::unsigned_int(type.bits) : type;
}

std::vector<Op> binary_operators(Type type) {
    if (type.is_bool()) {
        return {Op::And, Op::Or, Op::BitXor};
    }
    if (type.is_float()) {
        return {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max};
    }
    // Overflow in the wider signed types is undefined, but both sides happen to wrap.
    return {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor};
}

Target strictly(Target target) {
    target.features.insert("strict_float");
    return target;
}

class Operators : public testing::TestWithParam<std::tuple<Type, int, MemorySide>> {
protected:
    void add(Op op, Type result, const std::vector<Expr>& args, const std::string& detail = "") {
        program.output(std::string(spelling(op)) + detail, program.node(op, result, args));
    }

    Type type = std::get<0>(GetParam());
    Target target = std::get<2>(GetParam()) == MemorySide::Device ? vulkan_target() : host_target();
    std::vector<Scalar> edges = edge_values(type);
    Handmade program{edge_count * edge_count, std::get<1>(GetParam())};
    Expr a = program.input(type, [this](int64_t i) { return edges[i / edge_count]; });
    Expr b = program.input(type, [this](int64_t i) { return edges[i % edge_count]; });
};

TEST_P(Operators, AgreeOnEveryPairOfEdgeValues) {
    for (const Op op : binary_operators(type)) {
        add(op, type, {a, b});
    }
    for (const Op op : {Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual}) {
        add(op, Type::boolean(), {a, b});
    }
    add(Op::Select, type, {program.node(Op::Less, Type::boolean(), {b, a}), a, b});
    for (const Type to : all_types) {
        add(Op::Cast, to, {a}, " to " + to_string(to));
        if (to.bits == type.bits && to != type) {
            add(Op::Reinterpret, to,
                {type.is_float()
                     ? a
                     : program.node(Op::BitAnd, type, {a, program.constant(Scalar::from_int(type, 0x3fffffff))})});
        }
    }
    if (type.is_bool()) {
        add(Op::Not, type, {a});
    } else {
        add(Op::Abs, magnitude_type(type), {a});
        add(Op::AbsDiff, magnitude_type(type), {a, b});
    }
    if (type.is_integer()) {
        for (const Op op : {Op::BitNot, Op::Popcount, Op::LeadingZeros, Op::TrailingZeros}) {
            add(op, type, {a});
        }
        for (const Type amount : {Type::signed_int(type.bits), Type::unsigned_int(type.bits)}) {
            add(Op::ShiftLeft, type, {a, program.node(Op::Cast, amount, {b})}, to_string(amount));
            add(Op::ShiftRight, type, {a, program.node(Op::Cast, amount, {b})}, to_string(amount));
        }
    }
    if (type.is_float()) {
        for (const Op op :
             {Op::Floor, Op::Ceil, Op::Round, Op::Trunc, Op::Sqrt, Op::Exp, Op::Log, Op::Sin, Op::Cos, Op::Tan,
              Op::Asin, Op::Acos, Op::Atan, Op::Sinh, Op::Cosh, Op::Tanh, Op::Asinh, Op::Acosh, Op::Atanh}) {
            add(op, type, {a});
        }
        add(Op::Atan2, type, {a, b});
    }
    // A device takes the exponential of a rounded product.
    EXPECT_EQ(program.check(strictly(target), target.runs_on_vulkan() && type == f32 ? 1e-5 : 1e-6), "");
}

TEST_P(Operators, AgreeInReductions) {
    for (const Op op : binary_operators(type)) {
        if (op != Op::Sub && op != Op::Div && op != Op::Mod) {
            const Expr whole =
                b->type.is_vector() ? program.ir.written({}, Op::Reduce, type, {&b, 1}, static_cast<int>(op)) : b;
            program.output(std::string(spelling(op)), broadcast(whole, b->type.lanes));
        }
    }
    EXPECT_EQ(program.check(strictly(target), 0), "");
}

TEST_P(Operators, AgreeWithAConstantOnTheRight) {
    const std::vector<Op> operators = type.is_integer() ? std::vector{Op::Div, Op::Mod, Op::ShiftLeft, Op::ShiftRight}
                                                        : std::vector{Op::Min, Op::Max};
    for (const Scalar value : edges) {
        for (const Op op : operators) {
            add(op, type, {a, program.constant(value)}, std::to_string(value.payload));
        }
        if (type.is_float()) {
            add(Op::Div, type, {a, program.constant(value)}, std::to_string(value.to_double()));
        }
    }
    EXPECT_EQ(program.check(target), "");
}

// Drivers have rules that narrow these.
TEST_P(Operators, AgreeOnWidenedValuesAgainstConstants) {
    for (const Type to : all_types) {
        if (to.bits < type.bits) {
            continue;
        }
        const Expr wide = program.node(Op::Cast, to, {a});
        Expr answers = program.constant(Scalar::from_int(Type::index(), 0));
        for (const int64_t value : {0L, -5L, 200L, 70'000L, 1L << 40}) {
            const Expr constant = program.constant(Scalar::from_int(to, value));
            for (const Op op : {Op::Less, Op::LessEqual, Op::Equal}) {
                for (const auto& args : {std::vector{wide, constant}, std::vector{constant, wide}}) {
                    const Expr answer =
                        program.node(Op::Cast, Type::index(), {program.node(op, Type::boolean(), args)});
                    answers = answers * 2 + answer;
                }
            }
        }
        program.output(to_string(to), answers);
    }
    EXPECT_EQ(program.check(strictly(target)), "");
}

template <typename Parameters>
std::string type_and_lanes(const testing::TestParamInfo<Parameters>& info) {
    return short_name(std::get<0>(info.param).with_lanes(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(Backend, Operators,
                         testing::Combine(testing::ValuesIn(all_types), testing::Values(1, 3, 8),
                                          testing::Values(MemorySide::Host)),
                         type_and_lanes<Operators::ParamType>);
INSTANTIATE_TEST_SUITE_P(Device, Operators,
                         testing::Combine(testing::ValuesIn(all_types), testing::Values(2),
                                          testing::Values(MemorySide::Device)),
                         type_and_lanes<Operators::ParamType>);

class DeviceMathematics : public testing::TestWithParam<Type> {
protected:
    Type type = GetParam();
    double tolerance = type == f32 ? 2e-5 : 1e-12;
};

TEST_P(DeviceMathematics, IsCloseAtEveryMagnitude) {
    constexpr int64_t count = 4096;
    const double reach = type == f32 ? 80 : 700;
    Handmade program(count, 1);
    // Most of them lie near one.
    const Expr x = program.input(type, [&](int64_t i) {
        return Scalar::from_double(type, (i % 2 == 0 ? 1 : -1) * std::exp(reach * std::pow(2.0 * i / count - 1, 7)));
    });
    for (const Op op : {Op::Exp, Op::Log, Op::Sin, Op::Cos, Op::Asin, Op::Acos, Op::Atan, Op::Sinh, Op::Cosh, Op::Tanh,
                        Op::Asinh, Op::Acosh, Op::Atanh}) {
        program.output(std::string(spelling(op)), program.node(op, type, {x}));
    }
    // Quotients show the relative error of small results.
    for (const Op op : {Op::Sin, Op::Asin, Op::Atan, Op::Sinh, Op::Tanh, Op::Asinh, Op::Atanh}) {
        program.output(std::string(spelling(op)) + " over x",
                       program.node(Op::Div, type, {program.node(op, type, {x}), x}));
    }
    EXPECT_EQ(program.check(vulkan_target(), tolerance), "");
}

TEST_P(DeviceMathematics, KnowsSignsZerosInfinitiesAndNan) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::vector<double> values{0,    -0.0, 1,    -1,   2,      -2,       3,         -3,          0.5,
                                     -0.5, 2.2,  1e-3, 1000, 1.0001, infinity, -infinity, std::nan("")};
    const auto count = std::ssize(values);
    Handmade program(count * count, 1);
    const Expr x = program.input(type, [&](int64_t i) { return Scalar::from_double(type, values[i / count]); });
    const Expr y = program.input(type, [&](int64_t i) { return Scalar::from_double(type, values[i % count]); });
    for (const Op op : {Op::Pow, Op::Atan2, Op::Min, Op::Max}) {
        program.output(std::string(spelling(op)), program.node(op, type, {x, y}));
    }
    for (const Op op : {Op::Exp, Op::Log, Op::Sin, Op::Tan, Op::Asin, Op::Atan, Op::Sinh, Op::Cosh, Op::Tanh, Op::Asinh,
                        Op::Acosh, Op::Atanh}) {
        program.output(std::string(spelling(op)), program.node(op, type, {x}));
    }
    for (const Type to : all_types) {
        program.output(to_string(to), program.node(Op::Cast, to, {x}));
    }
    EXPECT_EQ(program.check(strictly(vulkan_target()), tolerance), "");
}

INSTANTIATE_TEST_SUITE_P(Device, DeviceMathematics, testing::Values(f32, f64));

TEST(Mathematics, ExpAndLogAreCloseOverTheirWholeRange) {
    constexpr int64_t count = 8192;
    Handmade program(count, 8);
    const Expr wide = program.input(f32, [](int64_t i) { return Scalar::from_double(f32, -87 + 175.7 * i / count); });
    const Expr power = program.node(Op::Exp, f32, {wide});
    // The quotient shows the relative error of small results too.
    const Expr exact = program.input(f32, [](int64_t i) {
        return Scalar::from_double(f32, std::exp(Scalar::from_double(f32, -87 + 175.7 * i / count).to_double()));
    });
    program.output("exp", program.node(Op::Div, f32, {power, exact}));
    program.output("log", program.node(Op::Log, f32, {exact}));
    EXPECT_EQ(program.check(host_target(), 4e-7), "");
}

TEST(Mathematics, PowKnowsSignsAndZeros) {
    const std::vector<double> values{0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 2.2, 7, 10, 1e-3, 4, -4, 5};
    const auto count = std::ssize(values);
    Handmade program(count * count, 8);
    const Expr x = program.input(f32, [&](int64_t i) { return Scalar::from_double(f32, values[i / count]); });
    const Expr y = program.input(f32, [&](int64_t i) { return Scalar::from_double(f32, values[i % count]); });
    program.output("pow", program.node(Op::Pow, f32, {x, y}));
    EXPECT_EQ(program.check(host_target(), 5e-6), "");
}

TEST(Mathematics, NanAndInfinityPassThroughExpAndLog) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::vector<double> values{std::nan(""), infinity, -infinity, 0, -1, 1000, -1000, 1};
    Handmade program(8, 8);
    const Expr x = program.input(f32, [&](int64_t i) { return Scalar::from_double(f32, values[i]); });
    program.output("exp", program.node(Op::Exp, f32, {x}));
    program.output("log", program.node(Op::Log, f32, {x}));
    EXPECT_EQ(program.check(), "");
}

TEST(Mathematics, NanMeansTheSameToCastsAndExtremes) {
    Handmade program(8, 8);
    const Expr x =
        program.input(f32, [](int64_t i) { return Scalar::from_double(f32, i % 2 == 0 ? std::nan("") : 1); });
    const Expr y = program.input(f32, [](int64_t i) { return Scalar::from_double(f32, i < 4 ? std::nan("") : 2); });
    for (const Type to : all_types) {
        program.output(to_string(to), program.node(Op::Cast, to, {x}));
    }
    program.output("min", program.node(Op::Min, f32, {x, y}));
    program.output("max", program.node(Op::Max, f32, {x, y}));
    EXPECT_EQ(program.check(strictly(host_target())), "");
}

TEST(Mathematics, FloatsMayBeReducedInAnyOrder) {
    Handmade program(24, 12);
    const Expr x = program.input(f32, [](int64_t i) { return Scalar::from_double(f32, 0.1 * (i * 7 % 24 + 1)); });
    for (const Op op : {Op::Add, Op::Mul, Op::Min, Op::Max}) {
        program.output(std::string(spelling(op)),
                       broadcast(program.ir.written({}, Op::Reduce, f32, {&x, 1}, static_cast<int>(op)), 12));
    }
    EXPECT_EQ(program.check(), "");
}

class Accesses : public testing::TestWithParam<std::tuple<Type, int>> {
protected:
    /// Runs with buffers that end, and then that begin, at a guard page, on the host and on its plainest kin,
    /// and then on the device.
    void check_everywhere(const std::function<void(Handmade&)>& build) const {
        Target plain = host_target();
        plain.features.clear();
        for (const Target& target : {host_target(), plain}) {
            for (const auto guard : {GuardedMemory::Guard::After, GuardedMemory::Guard::Before}) {
                Handmade program(count, lanes, guard);
                build(program);
                EXPECT_EQ(program.check(target), "") << to_string(target);
            }
        }
        Handmade program(count, lanes);
        build(program);
        EXPECT_EQ(program.check(vulkan_target()), "") << "on the device";
    }

    Type type = std::get<0>(GetParam());
    int lanes = std::get<1>(GetParam());
    int64_t count = 3 * int64_t{lanes};
};

TEST_P(Accesses, StridedOnesStayInsideBuffersThatFitExactly) {
    check_everywhere([&](Handmade& program) {
        for (const int64_t stride : {-5, -3, -2, -1, 0, 1, 2, 3, 4, 7}) {
            const int64_t extent = (count - 1) * std::abs(stride) + 1;
            const Expr where = program.x(stride, stride < 0 ? extent - 1 : 0);
            const BufferId source = program.buffer(BufferKind::Input, type, extent, "source");
            const Expr value = program.node(Op::Load, type, {where}, source.index);
            program.output(fmt::format("loaded by {}", stride), value);
            program.store(program.buffer(BufferKind::Output, type, extent, fmt::format("stored by {}", stride)), where,
                          value);
        }
    });
}

TEST_P(Accesses, UpsamplingReadsNoMoreThanItNeeds) {
    check_everywhere([&](Handmade& program) {
        for (const int64_t factor : {2, 3, 4}) {
            for (const int64_t shift : {0, 1}) {
                const Expr fine = program.x() + program.scalar(shift);
                const int64_t extent = (count - 1 + shift) / factor + 1;
                const BufferId source = program.buffer(BufferKind::Input, type, extent, "source");
                program.output("quotient", program.node(Op::Load, type, {fine / factor}, source.index));
                program.output("remainder", program.node(Op::Load, type, {fine % 2}, source.index));
            }
        }
    });
}

TEST_P(Accesses, LanesThatAreOffTouchNothing) {
    check_everywhere([&](Handmade& program) {
        // The first and the last lane of all lie outside.
        const Expr inside =
            both(less(program.ir.index(0), program.x()), less(program.x(), program.ir.index(count - 1)));
        for (const int64_t stride : {-1, 1, 2}) {
            const int64_t extent = (count - 3) * std::abs(stride) + 1;
            const Expr where = program.x(stride, stride < 0 ? extent : -stride);
            const BufferId source = program.buffer(BufferKind::Input, type, extent, "source");
            program.store(program.buffer(BufferKind::Output, type, extent, fmt::format("stride {}", stride)), where,
                          program.node(Op::MaskedLoad, type, {where, inside}, source.index), inside);
        }
        const Expr listed = program.input(Type::index(), [&](int64_t i) {
            return Scalar::from_int(Type::index(), i == 0 || i == count - 1 ? -1'000'000 : i % 5);
        });
        const BufferId table = program.buffer(BufferKind::Input, type, 5, "table");
        program.store(program.buffer(BufferKind::Output, type, 5, "listed"), listed,
                      program.node(Op::MaskedLoad, type, {listed, inside}, table.index), inside);
    });
}

TEST_P(Accesses, GathersAndScattersLetTheLastLaneWin) {
    check_everywhere([&](Handmade& program) {
        const Expr listed =
            program.input(Type::index(), [](int64_t i) { return Scalar::from_int(Type::index(), i * i % 7); });
        const BufferId source = program.buffer(BufferKind::Input, type, 3 * count, "source");
        program.output("gathered", program.node(Op::Load, type, {listed}, source.index));
        program.store(program.buffer(BufferKind::Output, type, 7, "scattered"), listed,
                      program.node(Op::Load, type, {program.x()}, source.index));
        const Expr stepped = program.x() * program.scalar(3);
        program.store(program.buffer(BufferKind::Output, type, 3 * count, "stride of the run"), stepped,
                      program.node(Op::Load, type, {stepped}, source.index));
    });
}

TEST_P(Accesses, StoresThatFillEachOthersGapsInterleave) {
    check_everywhere([&](Handmade& program) {
        const BufferId pixels = program.buffer(BufferKind::Output, type, 3 * count, "pixels");
        const BufferId gaps = program.buffer(BufferKind::Output, type, 3 * count, "gaps");
        for (const int channel : {2, 0, 1}) {
            const BufferId plane = program.buffer(BufferKind::Input, type, count, "plane");
            const Expr value = program.node(Op::Load, type, {program.x()}, plane.index);
            program.store(pixels, program.x(3, channel), value);
            program.store(gaps, program.x(3, channel % 2), value);
        }
    });
}

INSTANTIATE_TEST_SUITE_P(Backend, Accesses,
                         testing::Values(std::tuple{Type::boolean(), 8}, std::tuple{Type::unsigned_int(8), 16},
                                         std::tuple{Type::signed_int(16), 5}, std::tuple{Type::unsigned_int(16), 2},
                                         std::tuple{f32, 8}, std::tuple{f32, 3}, std::tuple{Type::signed_int(64), 4}),
                         type_and_lanes<Accesses::ParamType>);

} // namespace
} // namespace lw::test
