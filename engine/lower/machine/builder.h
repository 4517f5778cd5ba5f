#pragma once

#include "engine/lower/machine/program.h"

#include <array>
#include <unordered_set>

namespace lw::machine {

/// Collects the instructions of a program as its statements are walked. A value is computed once where one copy can
/// serve, and is put outside every loop and unit that it does not depend on. That leaves LLVM nothing to clean up, and
/// makes whatever a unit does not vary (row addresses, bounds, weights) an argument that its caller computes.
class Builder {
public:
    struct Node {
        Instruction instruction;
        Source source;
        /// Of the region that it stands in: how many others are around that, and which it is.
        int depth = 0;
        int region = 0;
    };

    Builder(Program& program, const Options& options);

    const Options& options() const { return options_; }

    /// New instructions are made for this.
    Source source;

    const Instruction& operator[](Value value) const { return nodes_[value].instruction; }
    int depth_of(Value value) const { return nodes_[value].depth; }
    bool in_scope(Value value) const;
    /// Whether the value reaches the current unit as an argument.
    bool is_outside(Value value) const { return depth_of(value) < unit_depth(); }
    /// Names the current unit, and is never used again.
    int unit() const { return regions_[unit_depth()].id; }
    std::optional<int64_t> constant_in(Value value) const;
    /// Whether the same Load would still give this value.
    bool is_current(Value load) const;
    /// What a dense Load is sure to give, because it was stored there just before.
    std::optional<Value> stored_in(Value load) const;
    const Source& source_of(Value value) const { return nodes_[value].source; }
    /// What has been added to it so far. That of a loop begins with its counter.
    std::span<const Value> innermost_region() const { return regions_.back().list; }
    /// Takes stores out of it.
    void withdraw(std::span<const Value> stores);
    void name(Value value, VarId var);

    Value constant(Scalar value);
    Value index(int64_t value) { return constant({wide, value}); }
    Value compute(Op op, Type type, std::vector<Value> operands);
    /// Any instruction that depends on its operands alone and cannot fail.
    Value pure(Instruction instruction);
    Value load(Instruction instruction);
    void store(Instruction instruction);
    /// Turns a scalar Load into an Attempt, whose value equal loads then have until the next store.
    Value attempt(Instruction load);
    /// From here on, no load is taken to give what it gave before: another thread or the runtime may have written.
    void forget_memory() { ++epoch_; }
    /// Adds an instruction at the current point.
    Value effect(Instruction instruction);
    /// Adds a Mark, unless nothing has been done since the last.
    void mark();
    /// Room that lasts as long as the current unit runs.
    Value stack(int64_t bytes);
    int64_t stack_in_use() const { return regions_[unit_depth()].stack_bytes; }

    void begin_if(Value condition);
    void begin_else();
    void end_if();

    struct LoopShape {
        Value first = 0;
        Value end = 0;
        bool may_be_empty = true;
        /// The memories that the body writes.
        std::unordered_set<int32_t> writes;
        /// If so, what follows the Check may only be safe after it.
        bool checks = false;
        /// If so, another thread may write any memory while it runs.
        bool waits = false;
        bool is_edge = false;
    };
    /// Gives the counter.
    Value begin_loop(LoopShape shape);
    void end_loop();
    /// Whether it stands inside the innermost loop, if there is one.
    bool is_in_loop(Value value) const;
    /// Whether the innermost loop is one that partitioning split off from a steady state.
    bool in_edge_loop() const;

    void begin_unit();
    /// Both cut out what was added since `begin_unit`, and leave a call in its place.
    void end_unit();
    void end_parallel_unit(Value first, Value end);
    /// Cuts it out for a Fork, and gives the callee and its frame.
    std::array<Value, 2> end_forked_unit();
    /// Cuts out the outermost unit, if the root is compiled.
    Entry end_root_unit();
    /// The call that was just made outside any unit, with all that it needs.
    Launch take_launch();

private:
    enum class Kind : uint8_t { Launch, Unit, Branch, Guard, Body };
    struct Region {
        Kind kind = Kind::Launch;
        int id = 0;
        std::vector<Value> list;
        LoopShape loop;
        int64_t stack_bytes = 0;
    };
    /// A load is only equal to another if its memory has not been written in between.
    struct Key {
        Instruction instruction;
        int version = 0;
        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        size_t operator()(const Key& key) const;
    };

    int top() const { return static_cast<int>(regions_.size()) - 1; }
    int unit_depth() const { return unit_depths_.back(); }
    int deepest_operand(const Instruction& instruction) const;
    int outermost_useful(int limit) const;
    Value add(Instruction instruction, int depth);
    Value find_or_add(Key key, int depth);
    bool interleave(const Instruction& store);
    void open(Kind kind);
    void close();
    int version_of(int32_t memory) const;
    /// Makes the last instance of the program from the current unit, and gives its filled frame.
    Value cut_out();
    int64_t last_instance() const { return std::ssize(program_.instances) - 1; }

    Program& program_;
    const Options& options_;
    std::vector<Node> nodes_;
    std::vector<Region> regions_;
    std::vector<int> unit_depths_{0};
    int region_count_ = 0;
    std::unordered_map<Key, Value, KeyHash> numbered_;
    std::unordered_map<int32_t, int> versions_;
    int epoch_ = 0;
    std::unordered_map<std::string, int> unit_by_structure_;
};

} // namespace lw::machine
