#pragma once

#include "engine/pipeline/schedule/directive.h"

namespace lw {

/// A stage by the names that the views show, so that it outlasts a revision.
struct StageName {
    std::string func;
    /// 0 for the pure definition, then 1 for `update(0)` and so on.
    int number = 0;
    /// Which specialization, and which of that one's, counted from 0. Empty for the stage itself.
    std::vector<int> specialization;

    bool operator==(const StageName&) const = default;
};

StageName stage_name(const Pipeline& pipeline, StageId stage);
/// Absent if the pipeline has no such stage.
StageId find_stage(const Pipeline& pipeline, const StageName& name);
/// As `Pipeline::name_of`.
std::string to_string(const StageName& name);

/// A number, or that many times `natural_vector_size` of the stage's type.
struct MoveFactor {
    int64_t value = 1;
    bool times_natural = false;

    bool operator==(const MoveFactor&) const = default;
};

/// One step that a person would take in tuning. Unlike a Directive it says what is wanted, and not which call to add:
/// what the schedule already says is changed where it stands. Loops are named as in the nest (`xi`, `r.x`, `x.v`).
struct Move {
    using Factor = MoveFactor;
    static constexpr Factor natural_width{1, true};

    /// Inline, the root, or a loop.
    struct Level {
        LoopLevel::Kind kind = LoopLevel::Kind::Root;
        std::string func;
        std::string loop;

        bool operator==(const Level&) const = default;
    };

    /// The outer loop of a Var keeps the name, and the inner gets a new one such as `xi`, unless names are given.
    struct Split {
        std::string loop;
        Factor factor;
        Tail tail = Tail::Auto;
        std::string outer;
        std::string inner;
    };
    struct Tile {
        std::string x;
        std::string y;
        Factor width;
        Factor height;
        Tail tail = Tail::Auto;
    };
    struct Fuse {
        std::string inner;
        std::string outer;
    };
    /// Innermost first. These loops change places among themselves.
    struct Reorder {
        std::vector<std::string> loops;
    };
    /// Makes a loop vector, unrolled, parallel, serial, or one of a GPU's. With a factor, as in `vectorize(x, 8)`.
    struct Mark {
        std::string loop;
        LoopKind kind = LoopKind::Serial;
        std::optional<Factor> factor;
        Tail tail = Tail::Auto;
    };
    /// `gpu_tile` of one to three loops, innermost first.
    struct GpuTile {
        std::vector<std::string> loops;
        std::vector<int64_t> threads;
        Tail tail = Tail::Auto;
    };
    /// A store level that the new level would make illegal goes, and so do an inlined Func's loop directives.
    struct Compute {
        Level level;
        /// Sets the store level in the same step.
        std::optional<Level> store;
    };
    /// Inline stands for the default: where it is computed.
    struct Store {
        Level level;
    };
    /// `in(consumer)`, or `in()` without one. The wrapper is computed at the level.
    struct Wrap {
        std::string consumer;
        Level level;
    };
    /// The new Func keeps a partial result for each turn of the loop. It is computed where this Func is.
    struct RFactor {
        std::string loop;
    };
    /// These two change the split that made the loop, which may be its inner or its outer one.
    struct SetTail {
        std::string loop;
        Tail tail = Tail::Auto;
    };
    /// A symbolic factor stays so: `2 * lanes` becomes `3 * lanes`. See `FactorScale`.
    struct SetFactor {
        std::string loop;
        int64_t value = 1;
    };
    /// The stage takes the loops of another, and a pure definition its levels too.
    struct Copy {
        StageName from;
    };
    /// Any other directive, added to the stage's or put in the place of its like: `{"fold_storage", {"y", "4"}}`.
    /// An argument that names a loop or a Func is spelt as it must be there, and any other is taken as C++.
    struct Call {
        std::string name;
        std::vector<std::string> arguments;
    };
    /// Makes a comment of a call. The span is that of `Pipeline::span_of`, in the revision that is edited.
    struct SwitchOff {
        Span call;
    };
    /// The span is that of a comment from `switched_off`. It needs no stage.
    struct SwitchOn {
        Span comment;
    };
    struct Remove {
        Span call;
    };

    /// For a directive that a host loop or a helper gives to several stages.
    enum class Reach : uint8_t { AsWritten, OnlyThisStage };

    using Action = std::variant<Split, Tile, Fuse, Reorder, Mark, GpuTile, Compute, Store, Wrap, RFactor, SetTail,
                                SetFactor, Copy, Call, SwitchOff, SwitchOn, Remove>;

    StageName stage;
    Action action;
    Reach reach = Reach::AsWritten;
};

Move::Level level_name(const Pipeline& pipeline, const LoopLevel& level);

/// Such as `split(x, xo, xi, 8)`: each primitive directive of a stage, in the names that the views show.
std::vector<std::string> directives_of(const Pipeline& pipeline, StageId stage);

/// For a menu or an undo step: "Split y by 32", "Compute blur_x at blur_y.yi".
std::string describe(const Move& move);

} // namespace lw
