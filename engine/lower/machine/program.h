#pragma once

// The machine form: what is left of the readable form once coordinates are addresses, equal values are computed once,
// invariants stand outside their loops, and the nests are cut into units. It refers to no variable or buffer by id, so
// that a unit's structure is all there is to compile, and stages that are alike are equal.

#include "engine/ir/ir.h"

#include <functional>
#include <unordered_map>

namespace lw::machine {

/// The result of an instruction, named by the instruction's position in its list.
using Value = int32_t;

/// Index arithmetic is as wide as an address, so that no loop has to extend its counter.
constexpr Type wide = Type::signed_int(64);

/// Arithmetic on two vectors of one integer type, which is exact before its result is narrowed.
enum class FixedPoint : uint8_t {
    SaturatingAdd,
    SaturatingSub,
    /// Rounded down, and up.
    Average,
    RoundedAverage,
    /// The result is twice as wide.
    WideningProduct,
    /// The upper half of that.
    HighProduct,
    /// Of signed fractions: shifted right by one bit less than their width, rounded and saturated.
    RoundedProduct,
    /// To the right, by a constant that is at least one and less than the width. Halves go up.
    RoundingShift,
};

/// Comments list the operands. `?` marks one that may be absent.
enum class Code : uint8_t {
    /// The payload is that of `Scalar`.
    Constant,
    /// A value from the caller, at byte `payload` of the frame.
    Argument,
    /// Which task of a parallel loop this is.
    Task,
    /// In a launch only: the variable, or the address of the buffer, whose id is the payload.
    /// A semaphore is a pointer to its count.
    Variable,
    Address,
    /// In a launch or a compiled root only: (constant). It reaches other units as an argument, and so stays out of
    /// their structure.
    Pinned,
    /// Only where the form is kept. (index) is that index, as the variable in its Source or else as a Measure of the
    /// buffer there. (count, extent) is their product, kept between zero and 2^31.
    Named,
    Count,
    /// (operands...) of `op`, which is one from Cast to Tanh, or Broadcast.
    /// A payload of 1 says that a Cast from a float never meets a value that its type or int32 cannot hold.
    Compute,
    /// (a, b) of the FixedPoint that the payload is.
    Fixed,
    /// (total, a, b) adds to each 32-bit lane the products of the two int16 or four bytes that lie there in a and b.
    Dot,
    /// (vector): its lanes, combined by `op`.
    Reduce,
    /// (stride): lane i is i * stride.
    Steps,
    /// (vectors...): the first lane of each, then the second of each, and so on.
    Interleave,
    /// (pointer, count) steps over elements of `payload` bytes.
    Offset,
    /// (pointer, mask?) and (pointer, value, mask?). Lanes lie `payload` elements apart.
    Load,
    Store,
    /// (pointer, offsets, mask?) and (pointer, offsets, value, mask?). Offsets are int32, in elements.
    /// A payload of 1 says that it seldom runs, so that short code is better than fast code.
    Gather,
    Scatter,
    /// `payload` bytes on the stack.
    Stack,
    /// (count, stack?) elements of `payload` bytes, in that Stack if they fit and else on the heap.
    /// The unit fails if there is no room.
    Allocate,
    /// (pointer, stack?).
    Free,
    /// (pointer), which need not be valid.
    Prefetch,
    /// Tells an onlooker that a production begins or ends here.
    Mark,
    /// In a compiled root only: the time from here on is that of its Produce.
    Clock,
    /// (pointer, value) combines the value into the element by `op`, in one step.
    Update,
    /// (pointer) gives the element. (pointer, value) stores in its place if it is still what the latest Attempt gave,
    /// and else goes back to that Attempt.
    Attempt,
    Commit,
    /// (pointer?) waits until no other thread holds the lock of that address. A thread holds one lock at most.
    Lock,
    Unlock,
    /// (semaphore, count). An Acquire fails if the run does while it waits.
    Acquire,
    Release,
    /// (pointer and bytes of each buffer..., key...) for a Cached statement. Recall gives whether it has filled them.
    Recall,
    Remember,
    /// (words...) for a Kernel, a Transfer or the Free of a twin, as its DeviceCall lists them. It may fail.
    Device,
    /// (values...) for a Print statement.
    Print,
    /// (frame, value) puts an argument at byte `payload` of a frame.
    Pass,
    /// (frame) and (frame, first, end) run the instance's callee number `payload`, and fail if it does.
    Call,
    Parallel,
    /// The instance's callee number `payload`.
    Callee,
    /// (callee, frame, callee, frame) runs a producer and a consumer at once, and fails if either does.
    Fork,
    /// (condition, values...) fails unless the condition holds.
    Check,
    /// (condition), then the branch, perhaps Else and another, and EndIf.
    If,
    Else,
    EndIf,
    /// (first, end), with first < end. It is the counter of the instructions up to EndLoop.
    Loop,
    EndLoop,
};

/// The payload of a Named is one of these, plus `measures` times the dimension.
enum class Measure : uint8_t { Min, Extent, Stride };
constexpr int measures = 3;

struct Instruction {
    Code code = Code::Constant;
    Op op = Op::Constant;
    /// Of the result, or of the value that is stored. A pointer is `wide`.
    Type type = wide;
    bool is_pointer = false;
    std::vector<Value> operands;
    int64_t payload = 0;
    /// Of an access to memory. Accesses with different numbers never touch the same bytes.
    int32_t memory = -1;
    /// Of an access to memory: elements to add to its pointer.
    int64_t displacement = 0;

    bool operator==(const Instruction&) const = default;
    bool reads() const { return code == Code::Load || code == Code::Gather; }
    bool writes() const {
        return code == Code::Store || code == Code::Scatter || code == Code::Update || code == Code::Commit;
    }
    /// Whether the payload is the number of a callee.
    bool names_callee() const { return code == Code::Call || code == Code::Parallel || code == Code::Callee; }
    /// Whether time may be spent for it in the runtime or the C library.
    bool calls_out() const {
        return code == Code::Allocate || code == Code::Free || code == Code::Fork ||
               (code >= Code::Lock && code <= Code::Print) ||
               (code == Code::Compute && op >= Op::Exp && op <= Op::Tanh);
    }
    /// Whether it must run even if nothing uses its result.
    bool has_effect() const { return writes() || code >= Code::Allocate; }
};

/// What an instruction was made for.
struct Source {
    StmtId stmt;
    ExprId expr;
    /// The variable that it computes, and the buffer that it points into or touches.
    VarId var;
    BufferId buffer;
};

/// A function, and a unit of compilation.
struct Unit {
    std::vector<Instruction> instructions;
    /// Bytes that are equal exactly if the units are.
    std::string structure;
    bool strict_float = false;
};

/// One use of a unit.
struct Instance {
    int unit = 0;
    /// The production, loop or first statement that it runs.
    StmtId stmt;
    /// One for each of the unit's instructions.
    std::vector<Source> sources;
    /// Indices of earlier instances, each of which has this one caller.
    std::vector<int> callees;
};

/// How the interpreter enters a root nest: scalar instructions that fill a frame, and last one Call or Parallel,
/// whose payload is the index of an instance.
using Launch = std::vector<Instruction>;

/// What a unit tells the runtime of a statement that needs the device: the address and the bytes of each of these
/// buffers, and then the value of each of these variables. In a compiled root it is every buffer that the statement
/// touches, with zero bytes for the caller's, and then `Options::device_values`.
struct DeviceCall {
    std::vector<BufferId> buffers;
    std::vector<VarId> variables;
};

/// How a compiled root is called.
struct Entry {
    /// What stands at a byte of the frame: a scalar input or a Shape variable in its own type, or else the address of a
    /// buffer that is the caller's or a constant.
    struct Slot {
        int64_t offset = 0;
        VarId var;
        BufferId buffer;
    };

    int instance = 0;
    std::vector<Slot> slots;
    int64_t frame_bytes = 0;
};

struct Program {
    /// The readable form, which is interpreted but for the statements in `launches`.
    StmtId root;
    std::unordered_map<StmtId, Launch> launches;
    /// In place of the launches, if the root is compiled.
    std::optional<Entry> entry;
    /// No two are equal.
    std::vector<Unit> units;
    std::vector<Instance> instances;
    std::unordered_map<StmtId, DeviceCall> device_calls;
};

struct Options {
    /// Keeps every floating-point operation as it was written.
    bool strict_float = false;
    /// Puts every buffer on the heap, at its exact size, where a test can guard it.
    bool heap_only = false;
    /// Makes a unit of the code around the nests too, for a program that runs without the interpreter.
    bool compiles_root = false;
    /// For source that people read, and that a compiler optimises: indices keep the names and the shape that they have
    /// in the readable form, and sizes stay constants.
    bool keeps_form = false;
    /// With a compiled root: the scalars that the host must work out for a Kernel.
    std::function<std::vector<Expr>(StmtId kernel)> device_values;
};

/// Needs the readable form. It may add expressions to the Ir, but no statements.
Program translate(const Ir& ir, StmtId root, const Options& options = {});

} // namespace lw::machine
