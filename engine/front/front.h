#pragma once

#include "engine/base/diagnostics.h"
#include "engine/base/project.h"
#include "engine/front/program_facts.h"
#include "engine/target/target.h"

#include <map>
#include <stop_token>

namespace lw {

namespace front {
struct Transcript;
}

/// What host code prints past this many bytes is dropped.
constexpr size_t most_printed = 100'000;
/// As the number of a pipeline, it lets the host code run to its end.
constexpr int past_all_pipelines = 1 << 30;

/// The text of a file, or nothing if it cannot be read.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Sees each directive before it is applied, and gives the one to apply in its place, or nothing to leave it out.
using DirectiveFilter = std::function<std::optional<Directive>(Pipeline& pipeline, const Directive& directive)>;

/// Everything that decides which Pipeline a document yields.
struct FrontRequest {
    std::string path;
    std::string text;
    Target target = host_target();
    /// Every NAME=VALUE that the user gave. Only those for GeneratorParams are read here.
    std::map<std::string, std::string> bindings;
    /// Picks a generator by its registered name.
    std::string generator;
    /// Picks a pipeline by its number, counted from 1, the generators first. With neither, the first is taken.
    int pipeline = 0;
    /// For `#include "..."`. Without one, only Halide's and the standard headers can be included.
    FileReader read_file;
    Project project;
    /// Throws Cancelled.
    std::stop_token stop;
    /// For source edits, which must know what each statement did.
    front::Transcript* transcript = nullptr;
    /// For a schedule that is only partly applied, or whose factors are scaled down.
    DirectiveFilter amend;
    /// For `load_image`.
    DataReader read_data;
    /// Takes the pipeline of this call of `print_loop_nest`, counted from 1, if it comes before the chosen one ends.
    int nest = 0;
};

/// A GeneratorParam of the chosen generator. Values are spelt as in a binding.
struct GeneratorParamInfo {
    enum class Kind : uint8_t { Bool, Int, Float, Choice, Text };

    std::string name;
    Kind kind = Kind::Int;
    /// The value in force, and the one in the source.
    std::string value;
    std::string initial;
    /// Where the source gives a range.
    std::optional<double> min;
    std::optional<double> max;
    /// Of a Choice.
    std::vector<std::string> choices;
    Span span;
};

struct FrontResult {
    /// Every file that was read. Spans point into these.
    Sources sources;
    Diagnostics diagnostics;
    /// Absent if and only if there is an error.
    std::optional<Pipeline> pipeline;
    /// As far as reading got, so also after some errors. A binding with one of these names has been used.
    std::vector<GeneratorParamInfo> generator_params;
    /// The registered names of all the document's generators.
    std::vector<std::string> generators;
    /// Those of the host code, as far as it ran.
    std::vector<ReachedPipeline> pipelines;
    /// The host code ran to its end, so these are all.
    bool has_ended = false;
    /// What the host code printed.
    std::string printed;
    std::vector<WantedNest> nests;
    /// Those that concern the chosen pipeline.
    std::vector<Tracing> tracings;

    /// How many of `pipelines` come before the chosen one.
    size_t pipelines_passed() const { return pipelines.size() - (pipeline && !pipelines.empty() ? 1 : 0); }
};

/// Runs a document's host code, up to the chosen pipeline, within fixed budgets of steps, depth and memory.
/// The same request always gives the same ids. It may be called on any thread with a stack of 2 MB or more.
FrontResult read_document(const FrontRequest& request);

/// A name of Halide's API, for completion, hover text and the reference page.
struct ApiHelp {
    /// The class that it is a member of (`Func`), its namespace (`BoundaryConditions`), or empty.
    std::string_view owner;
    std::string_view name;
    /// Such as `(old, outer, inner, factor, tail = Auto)`. Empty for a type or constant.
    std::string_view parameters;
    std::string_view help;
};

/// All of Halide's API that works.
const std::vector<ApiHelp>& api_help();

} // namespace lw
