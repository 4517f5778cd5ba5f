#pragma once

#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"
#include "engine/base/diagnostics.h"
#include "engine/base/listing.h"
#include "engine/live/array.h"
#include "engine/live/disturbance.h"
#include "engine/live/request.h"
#include "engine/live/verify/size_check.h"

namespace lw {

struct CodeFacts;
struct Counts;
struct ComparedResult;
struct Lowered;
struct Pipeline;
struct Samples;
struct Timeline;

/// Counts the requests of one session from 1.
using Revision = int64_t;

/// What a user can bind, with the values that it has now. Each `name` is a key of Bindings.
struct Parameters {
    struct Buffer {
        std::string name;
        Type type;
        int dimensions = 0;
        /// Empty if no size could be found.
        Shape shape;
        /// The file, `noise:`, `picture:` or `values:` that it is bound to. Empty for an input that is generated.
        std::string binding;
        Span span;
        /// The Buffer of the source's that an input without a binding holds, if any.
        std::string preset;
    };

    struct ScalarParam {
        std::string name;
        /// Has the input's type.
        Scalar value;
        /// What it is when nothing is bound to it.
        Scalar unbound;
        std::optional<Scalar> min;
        std::optional<Scalar> max;
        Span span;
        /// The source gives it neither an estimate nor a default, so `unbound` is made up.
        bool lacks_default = false;
        bool is_bound = false;
    };

    /// Also a setting of an input or output, such as `input.type` or `input.layout`.
    struct GeneratorParam {
        enum class Kind : uint8_t { Bool, Integer, Float, Choice, Text };

        std::string name;
        Kind kind = Kind::Integer;
        /// Both as they would be spelt in a binding.
        std::string value;
        std::string unbound;
        std::optional<double> min;
        std::optional<double> max;
        Span span;
        /// Of a Choice. Its `unbound` is empty if the source's value is none of them.
        std::vector<std::string> choices;

        bool needs_a_choice() const { return kind == Kind::Choice && value.empty(); }
    };

    std::vector<Buffer> inputs;
    std::vector<Buffer> outputs;
    std::vector<ScalarParam> scalars;
    std::vector<GeneratorParam> generator_params;
};

/// The text is a legal pipeline, and its sizes and inputs are settled.
struct LoweredResult {
    Revision revision = 0;
    std::shared_ptr<const Sources> sources;
    /// Warnings and notices.
    std::vector<Diagnostic> diagnostics;
    /// What the host code printed.
    std::string printed;
    /// It also asked for loop nests or traces, or ran pipelines that print, which `program_output` adds.
    bool has_reports = false;
    std::shared_ptr<const Pipeline> pipeline;
    std::shared_ptr<const Lowered> lowered;
    /// In full, such as `x86-64-linux-avx2-fma`.
    std::string target;
    Parameters parameters;
    Nest nest;
    /// Empty unless SessionOptions::list_lowered is set.
    Listing listing;
    /// From text to lowered code.
    double lower_ms = 0;
    /// What it was made from, with the other files that were read and the target in full.
    Request request;
    /// For `counts_of` alone, which fills it when it is first asked.
    mutable std::shared_ptr<const Counts> counted;
};

/// The very code that will be measured is linked.
struct CompiledResult {
    Revision revision = 0;
    int units = 0;
    /// The others came from the cache.
    int units_compiled = 0;
    /// From text to runnable code, lowering included.
    double compile_ms = 0;
    /// As for units.
    int kernels = 0;
    int kernels_compiled = 0;
};

struct NamedArray {
    std::string name;
    SharedArray array;
};

/// The pipeline has run. It comes several times for one revision, as the figures are refined.
struct MeasuredResult {
    Revision revision = 0;
    /// The results of the same revision that came before.
    std::shared_ptr<const LoweredResult> lowered;
    CompiledResult compiled;

    /// The median of the timed runs.
    double run_ms = 0;
    double best_ms = 0;
    /// Half the distance between the quartiles, over the median: 0.02 is ±2%.
    double spread = 0;
    int runs = 0;
    int threads = 1;
    /// No further result follows for this revision.
    bool settled = false;
    Disturbance disturbance = Disturbance::None;
    Profile profile;
    /// The same arrays in every result of a revision. An input that did not change stays the same array.
    std::vector<NamedArray> inputs;
    std::vector<NamedArray> outputs;
    /// What the profile was made from, for the heat of single lines.
    std::shared_ptr<const Samples> samples;
    /// The size, spills and compile time of each stage's code.
    std::shared_ptr<const CodeFacts> code;
    /// The lines of the first run, if SessionOptions::keeps_printed is set.
    std::string printed;
};

/// The compiled schedule has been held against the reference evaluator.
struct VerifiedResult {
    Revision revision = 0;
    std::shared_ptr<const LoweredResult> lowered;
    /// At least one.
    std::vector<SizeCheck> checks;
    bool uses_floats = false;
    /// An error, if some check differs.
    std::optional<Diagnostic> difference;
    /// Neither races nor rounding can explain the difference.
    bool internal = false;

    /// The first check that differs, else the first that agrees, else one that says why none was made.
    const SizeCheck& telling() const;
};

enum class ListingKind : uint8_t { Llvm, Assembly, Glsl, Spirv };

struct ListingResult {
    Revision revision = 0;
    ListingKind kind = ListingKind::Llvm;
    Listing listing;
};

/// One run, thread by thread.
struct TimelineResult {
    Revision revision = 0;
    std::shared_ptr<const Timeline> timeline;
    /// Why there is none.
    std::string problem;
};

/// The values of one Func over all that the outputs need of it, whatever its schedule.
struct StageImageResult {
    Revision revision = 0;
    FuncId func;
    /// One for each value of a Tuple.
    std::vector<NamedArray> values;
    /// All that is needed of it. The values cover less if that is very large.
    Shape needed;
    /// Why there are none.
    std::string problem;
};

/// The revision ends here. It may come after a LoweredResult, whose diagnostics it does not repeat.
struct FailedResult {
    enum class Phase : uint8_t {
        /// The text is broken, or its schedule is illegal.
        Text,
        /// A binding or size does not suit the pipeline.
        Bindings,
        /// It could not be compiled or run to its end.
        Run,
    };

    Revision revision = 0;
    Phase phase = Phase::Text;
    std::shared_ptr<const Sources> sources;
    /// At least one is an error.
    std::vector<Diagnostic> diagnostics;
    /// As in LoweredResult, or in Phase::Run, as in MeasuredResult.
    std::string printed;
    bool has_reports = false;
    /// In Phase::Bindings, so that the user can be offered the binding to change.
    std::optional<Parameters> parameters;
    /// A fault of ours, not of the pipeline or its data.
    bool internal = false;
    /// It passed SessionOptions::time_limit.
    bool timed_out = false;
};

using Result = std::variant<std::shared_ptr<const LoweredResult>, std::shared_ptr<const CompiledResult>,
                            std::shared_ptr<const MeasuredResult>, std::shared_ptr<const ListingResult>,
                            std::shared_ptr<const TimelineResult>, std::shared_ptr<const StageImageResult>,
                            std::shared_ptr<const VerifiedResult>, std::shared_ptr<const ComparedResult>,
                            std::shared_ptr<const FailedResult>>;

} // namespace lw
