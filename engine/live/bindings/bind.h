#pragma once

#include "engine/live/bindings/input_store.h"
#include "engine/live/program.h"
#include "engine/live/results.h"
#include "engine/live/sizes/size_trial.h"

namespace lw {

/// What a lowered pipeline is run on.
struct Setup {
    /// Filled in as far as possible after an error too.
    Parameters parameters;
    /// As `evaluator_for` takes them.
    std::vector<Scalar> scalars;
    /// In the order of the pipeline's. An input that is to be generated has no array.
    std::vector<SharedArray> inputs;
    /// Absent after an error.
    std::optional<Sizes> sizes;
};

/// Gives the request's bindings and size their meaning, and adds what there is to say to the program's diagnostics.
Setup bind_request(Program& program, const Request& request, InputStore& store, Severity unknown_names);

/// The same, but it leaves the sizes to the caller. An input that has data gets that data's shape.
Setup bind_values(Program& program, const Request& request, InputStore& store, Severity unknown_names);

/// The GeneratorParams, if reading stopped at one: its binding is wrong, or as with `input.type`, it needs one.
std::optional<Parameters> parameters_to_blame(const FrontResult& front);

/// The `scalars` of the Setup that these parameters describe.
std::vector<Scalar> scalars_of(const Parameters& parameters);

/// Without the `$1` that tells Funcs of one name apart.
std::string plain_name(std::string name);

/// After `output = f`, Halide calls that argument of the pipeline `f`. This is that name, for one value of an output.
std::string name_by_func(const Pipeline& pipeline, const Output& output, size_t value);

/// The names of the inputs, scalars and outputs.
std::vector<std::string> argument_names(const Pipeline& pipeline);

} // namespace lw
