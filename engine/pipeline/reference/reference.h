#pragma once

#include "engine/pipeline/pipeline.h"

#include <functional>
#include <unordered_map>

namespace lw {

/// What the algorithm gives for one element of one point.
struct Meaning {
    /// In rising order: an operation's result has the highest state of its operands.
    enum class State : uint8_t {
        Known,
        /// Any value is right: it was never stored, or comes of a NaN or infinity without `strict_float`.
        Unspecified,
        /// It needs an element that an input does not have.
        OutsideInput,
        /// `undef` on its way to the store that it cancels. Never the state of a point.
        Undef,
    };

    Scalar value;
    State state = State::Known;
    /// It comes of float arithmetic, which a compiler may reassociate and fuse.
    bool rounded = false;
    /// On the way, a rounded value lay so near the step of a comparison, `floor` or cast that either side is right.
    bool on_edge = false;
};

struct ReferenceInputs {
    /// The scalar inputs and the Shape variables.
    std::unordered_map<VarId, Scalar> scalars;
    /// An element of an input, or what an output held before the run. Nothing if there is no such element.
    std::function<std::optional<Scalar>(BufferId, std::span<const int64_t>)> read;
    /// Whether `read` also gives the elements of constants, which a pipeline has only once it is finished.
    bool reads_constants = false;
    /// For such a pipeline, which has no outputs either: what one value of a Func held before the run.
    std::function<std::optional<Scalar>(FuncId, std::span<const int64_t>, int)> read_former;
};

/// The work allowed is used up. The evaluator that threw it is of no more use.
struct OverBudget : std::exception {
    const char* what() const noexcept override { return "the unscheduled pipeline takes too long to work out"; }
};

/// The condition of a `require` does not hold at a point that is needed.
struct RequirementFailed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Works out points of an algorithm straight from its definitions as written, on demand and each once.
/// It knows nothing of schedules, bounds or folding, so that it cannot share a fault with lowering.
/// It only reads the pipeline.
class Reference {
public:
    /// About one for each operation. Points that are kept count for more, so this also bounds memory.
    static constexpr int64_t default_budget = 200'000'000;

    /// `now_and_then` is called about every millisecond, and may throw to cancel the work.
    Reference(const Pipeline& pipeline, ReferenceInputs inputs, int64_t budget = default_budget,
              std::function<void()> now_and_then = {});
    Reference(const Reference&) = delete;
    Reference& operator=(const Reference&) = delete;
    ~Reference();

    /// Throws OverBudget and RequirementFailed.
    Meaning at(FuncId func, std::span<const int64_t> point, int element = 0);

    /// Whether a signed sum or product of 32 or 64 bits has overflowed so far. It wraps here, but is undefined.
    bool overflowed() const;

private:
    class Machine;
    std::unique_ptr<Machine> machine_;
};

} // namespace lw
