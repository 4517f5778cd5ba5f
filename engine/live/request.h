#pragma once

#include "engine/base/project.h"
#include "engine/live/array.h"

#include <map>
#include <optional>

namespace lw {

/// `NAME=VALUE` words: a file, `noise:` or `values:` for an input, a number for a scalar, the value of a
/// GeneratorParam, a file for an output.
using Bindings = std::map<std::string, std::string>;

/// The size that the user asked for.
struct SizeChoice {
    enum class Kind : uint8_t {
        /// That of `realize`, else of an input file, else the estimates, else a default.
        Automatic,
        Estimates,
        Given,
    };

    Kind kind = Kind::Automatic;
    /// If Given. It sizes every output with this many dimensions.
    Shape shape;

    bool operator==(const SizeChoice&) const = default;
};

/// Reads `estimate`, `640,480,3` or `21,-4:11`. Gives nothing if the text is none of these.
std::optional<SizeChoice> parse_size(std::string_view text);

/// How far a request is taken.
enum class Goal : uint8_t { Lower, Compile, RunOnce, Measure };

/// At which sizes the result is held against that of the unscheduled pipeline, once the goal is reached.
enum class Checking : uint8_t { None, SmallSize, AwkwardSizes };

/// Everything that a result depends on.
struct Request {
    std::string path;
    /// The document's UTF-8 text, which need not be saved.
    std::string text;
    Bindings bindings;
    /// Empty for `HL_TARGET`, else `host`.
    std::string target;
    SizeChoice size;
    /// Which of several pipelines: by the generator's name, or by number from 1. Without either, the first.
    std::string generator;
    int pipeline = 0;

    Goal goal = Goal::Measure;
    /// The number of timed runs. With 0, as many as a steady figure needs.
    int runs = 0;
    /// It needs a goal that compiles.
    Checking checking = Checking::None;
    /// Texts that stand in for other files on disk, by path.
    std::map<std::string, std::string> files;
    Project project;
};

} // namespace lw
