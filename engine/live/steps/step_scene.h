#pragma once

// What one step of a schedule shows, as plain data.

#include "engine/analysis/order/visiting_order.h"
#include "engine/base/diagnostics.h"

#include <memory>

namespace lw {

struct LoweredResult;

/// A stop of the slider. The first is the pipeline with no schedule, and has no call.
struct ScheduleStep {
    FuncId func;
    /// `blur.update(0)`, `tile`, and `tile(x, y, xi, yi, 8, 8)` as it is written.
    std::string stage;
    std::string name;
    std::string text;
    Span span;
    /// The compiler refuses it, and no step follows.
    bool is_illegal = false;
};

/// In sentences, names and code stand between backticks.
struct StepStory {
    struct Formula {
        /// Such as `x = 4·xo + xi`.
        std::string code;
        std::string remark;
    };

    /// A figure of the whole run, before the step and after it.
    struct Count {
        std::string label;
        int64_t before = 0;
        int64_t after = 0;
        bool is_bytes = false;
    };

    std::string sentence;
    std::vector<Formula> formulas;
    std::vector<Count> counts;
    std::vector<std::string> notes;
    /// Of an illegal step: the compiler's own.
    std::optional<Diagnostic> refusal;
};

/// The visiting order of one stage.
struct OrderPanel {
    /// The grid's name, and the Func whose colour it has. That is absent for an input.
    std::string name;
    FuncId func;
    /// Such as "in the order of its stores".
    std::string caption;
    /// The same for the panel that shows the same thing at another step.
    std::string key;
    VisitingOrder order;
    /// The turns of the loop that the step is about, and what one typical turn covers.
    std::vector<VisitingOrder::Box> boxes;
    std::optional<VisitingOrder::Box> typical;
    /// What they stand for, such as "a turn of xo".
    std::string boxes_mean;
    std::string typical_means;
};

/// A line of the nest, cut down to the stages that a step is about.
struct SketchRow {
    enum class Kind : uint8_t { Loop, Storage, Store };

    Kind kind = Kind::Loop;
    LoopKind loop_kind = LoopKind::Serial;
    int depth = 0;
    FuncId func;
    /// A loop's Var, or else the Func or stage.
    std::string name;
    /// `×8`, `8×3`.
    std::string figure;
    /// The same for the same loop at another step.
    std::string key;
    /// The keys of the loops of the step before that it is split, fused or renamed from.
    std::vector<std::string> sources;
    bool is_changed = false;
};

struct StepFrame {
    /// Producers first.
    std::vector<OrderPanel> panels;
    std::vector<SketchRow> rows;
};

/// A dependence that an illegal step would break.
struct BrokenArrow {
    struct End {
        /// An index into the frame's panels.
        int panel = 0;
        int32_t column = 0;
        int32_t row = 0;

        auto operator<=>(const End&) const = default;
    };

    /// What must come first, and what must follow. They may be one point.
    End from;
    End to;
    /// The sentence tells of it.
    bool is_told = false;
};

struct StepScene {
    int step = 0;
    /// The version after the step or, if that is illegal, before it. Null if there is none.
    std::shared_ptr<const LoweredResult> lowered;
    /// That of its outputs, such as `8 × 8`.
    std::string size;
    StepStory story;
    /// The same stages in the version before the step, and in its own.
    StepFrame before;
    StepFrame after;
    std::vector<BrokenArrow> arrows;
    /// Why there is no panel, if there is none.
    std::string excuse;
};

} // namespace lw
