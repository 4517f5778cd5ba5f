#pragma once

// What the maker of a random case knows of it so far: just enough to keep most schedules legal.
// It is deliberately not the engine's own model, so that it also finds what the engine wrongly refuses.

#include "tests/property/making/case.h"
#include "tests/property/making/dice.h"

#include <fmt/ranges.h>

#include <deque>
#include <optional>
#include <set>

namespace lw::property {

/// Made-up Vars and RVars are numbered below this.
constexpr int most_names = 64;

/// Features that only meet in a certain kind of pipeline would otherwise be rare.
enum class Leaning { None, Sliding, Siblings, Reductions };

struct LoopModel {
    enum class Kind { Serial, Parallel, Vector, Unrolled, Block, Thread, Lane };

    std::string name;
    /// The Var that it came from, if that is one Var.
    std::string var;
    bool is_rvar = false;
    /// Its turns must keep their order.
    bool ordered = false;
    /// Zero unless it is constant.
    int extent = 0;
    Kind kind = Kind::Serial;
    /// It comes from the inner loop of a split.
    bool is_inner = false;
    /// It comes from a split with a predicated tail, which cannot be split again.
    bool is_final = false;

    bool is_gpu() const { return kind >= Kind::Block; }
};

struct StageModel {
    /// As the source spells it: `f1`, `f1.update(0)`, or the variable that holds a specialization.
    std::string handle;
    bool is_update = false;
    /// Innermost first.
    std::vector<LoopModel> loops;
    /// Names of Funcs and inputs, its own Func aside.
    std::set<std::string> reads;
    /// Read by an inline reduction, which is a Func of its own.
    std::string reduced;
    bool associative = false;
    bool commutative = false;
    /// No two turns touch one point, although Halide cannot prove it.
    bool race_free = false;
    bool is_tuple = false;
    /// The directives that made its loops, each with its leading dot.
    std::vector<std::string> directives;
    int names_used = 0;
};

/// A loop of a Func.
struct Level {
    std::string func;
    LoopModel loop;

    bool operator==(const Level& other) const { return func == other.func && loop.name == other.loop.name; }
};

/// Outermost first.
using Nest = std::vector<Level>;

/// Where a Func is computed, as far as its own loops care.
struct Surroundings {
    int blocks = 0;
    int threads = 0;
    bool in_lanes = false;
    bool in_vector = false;
    /// The loops around it are followed by more of their kind.
    bool between_blocks = false;
    bool between_threads = false;
};

struct FuncModel {
    std::string name;
    std::vector<std::string> args;
    /// As in `cast<T>`.
    std::vector<std::string> types;
    std::vector<StageModel> stages;
    bool is_output = false;
    /// Made by `in`, `clone_in` or `rfactor`.
    bool is_derived = false;

    bool is_inlined = true;
    /// The loops around where it is computed.
    Nest around;
    Surroundings surroundings;
    /// The directive that says so.
    std::string placement = ".compute_root()";
    /// It is stored further out than it is computed, so it may slide.
    bool is_window = false;
    std::vector<StageModel> specializations;
    /// The Func in whose outermost `shared_loops` loops the pure definition runs.
    std::string host;
    size_t shared_loops = 0;
};

struct Model {
    Dice& dice;
    Leaning leaning;
    Case test;
    /// Producers first.
    std::deque<FuncModel> funcs;
    int rvars_used = 0;

    void say(std::string text, std::vector<std::string> optional_parts = {}) {
        test.lines.push_back({std::move(text), std::move(optional_parts)});
    }
    /// Writes a directive, whose text may hold choices for the dice.
    void direct(const std::string& handle, const std::string& pattern) { say(handle + dice.fill(pattern) + ";"); }
    bool leans(Leaning toward) const { return leaning == toward; }
};

void write_algorithm(Model& model);
void write_schedule(Model& model);

/// `in`, `clone_in` and `rfactor`, which add Funcs.
void derive_funcs(Model& model);
/// Up to `most` random changes to the stage's loops.
void write_loop_directives(Model& model, StageModel& stage, int most, bool is_output);
/// A few such changes, and then the GPU loops that suit the place: a kernel on the host, or threads in a block.
void write_gpu_directives(Model& model, StageModel& stage, const Surroundings& where, bool is_output);
/// Splits a loop in two, and leaves the inner one in its place.
void write_split(Model& model, StageModel& stage, size_t at, bool is_output);

/// A split of a pure definition whose tail stores outside what is asked for, where a window may keep other values.
void write_spilling_split(Model& model, StageModel& stage);

} // namespace lw::property
