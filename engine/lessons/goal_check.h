#pragma once

#include "engine/ir/stmt.h"
#include "engine/lessons/lesson.h"

#include <array>
#include <set>
#include <variant>

namespace lw::grading {

enum class Count : uint8_t {
    Stores,
    Repeats,
    Reads,
    Bytes,
    Productions,
    Instructions,
    Lanes,
    Turns,
    Tasks,
    Threads,
    Ticks,
    Guarded,
    Shifted,
    RoundedUp,
    Misses,
    Blocks,
    BlockThreads,
    SharedBytes,
    Barriers,
};

/// What `of` may name, beside a Func.
enum class Takes : uint8_t { Stage, Input, FuncAlone };

struct CountInfo {
    Count count;
    /// As in `task.toml`.
    std::string_view name;
    Takes takes;
    /// What follows the subject in a sentence. `{}` stands for the figure and its unit.
    std::string_view phrase;
    std::string_view unit;
};

inline constexpr std::array<CountInfo, 19> count_table{{
    {Count::Stores, "stores", Takes::Stage, "stores {}", "point"},
    {Count::Repeats, "repeats", Takes::Stage, "stores {} again", "point"},
    {Count::Reads, "reads", Takes::Input, "makes {}", "read"},
    {Count::Bytes, "bytes", Takes::Input, "holds {} at once", "byte"},
    {Count::Productions, "productions", Takes::FuncAlone, "is begun {}", "time"},
    {Count::Instructions, "instructions", Takes::Stage, "runs {}", "store instruction"},
    {Count::Lanes, "lanes", Takes::Stage, "has a store of {}", "lane"},
    {Count::Turns, "turns", Takes::Stage, "makes {}", "loop turn"},
    {Count::Tasks, "tasks", Takes::Stage, "has {}", "parallel task"},
    {Count::Threads, "threads", Takes::Stage, "keeps {} busy at once", "thread"},
    {Count::Ticks, "ticks", Takes::Stage, "takes {}", "tick"},
    {Count::Guarded, "guarded", Takes::Stage, "skips {} with a guard", "point"},
    {Count::Shifted, "shifted", Takes::Stage, "has {} in a tail that is shifted inwards", "point"},
    {Count::RoundedUp, "rounded_up", Takes::Stage, "stores {} past the end", "point"},
    {Count::Misses, "misses", Takes::Input, "misses the cache {}", "time"},
    {Count::Blocks, "blocks", Takes::Stage, "runs in {}", "GPU block"},
    {Count::BlockThreads, "block_threads", Takes::Stage, "has {} in its largest GPU block", "thread"},
    {Count::SharedBytes, "shared_bytes", Takes::FuncAlone, "holds {} in shared memory", "byte"},
    {Count::Barriers, "barriers", Takes::Stage, "passes {}", "barrier"},
}};

/// Null if there is none of this name.
inline const CountInfo* find_count(std::string_view name) {
    for (const CountInfo& info : count_table) {
        if (info.name == name) {
            return &info;
        }
    }
    return nullptr;
}

struct CountCheck {
    const CountInfo* info = nullptr;
    std::optional<int64_t> at_least;
    std::optional<int64_t> at_most;
};

/// One loop of a pattern. What is absent or empty may be anything.
struct WantedLoop {
    /// `...`, which stands for any loops, or none.
    bool is_gap = false;
    std::optional<LoopKind> kind;
    /// The Vars and RVars of the starting text that it moves along.
    std::set<std::string> along;
    std::optional<int64_t> trips;
};

struct LoopPattern {
    std::string text;
    /// Outermost first.
    std::vector<WantedLoop> loops;
};

struct LoopsCheck {
    std::vector<LoopPattern> patterns;
};

struct ComputedCheck {
    enum class Where : uint8_t { Inline, Root, Inside };

    Where where = Where::Inline;
    /// A Func or a stage.
    std::string consumer;
};

struct TraitCheck {
    enum class Trait : uint8_t { Slides, Folds, RaceFree };

    Trait trait = Trait::Slides;
    bool is_wanted = true;
};

} // namespace lw::grading

struct lw::GoalCheck {
    std::variant<grading::CountCheck, grading::LoopsCheck, grading::ComputedCheck, grading::TraitCheck> what;
    std::string of;
    /// In `task.toml`, of `of` and of the check.
    int of_line = 0;
    int line = 0;
};
