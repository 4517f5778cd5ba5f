#pragma once

// The steps from a request to what can be run, which a Job and a comparison both take.

#include "engine/live/bindings/bind.h"

namespace lw {

/// That of a request, else `HL_TARGET`, else `host`.
std::string target_or_default(const std::string& target);

/// Runs the front end, and fills in the recipe from which a worker does the same. Throws Cancelled.
std::shared_ptr<Program> read_request(const Request& request, Recipe& recipe, const std::stop_token& stop,
                                      const DirectiveFilter& amend = {});

/// For reading a document again. The request has its target in full, and all the files that were read.
FrontRequest front_request_of(const Request& request, const std::stop_token& stop);

/// Of a program that is lowered and has its sizes. The revision and the time are left to the caller.
LoweredResult describe_lowered(const std::shared_ptr<Program>& program, const Request& request, const Recipe& recipe,
                               const Setup& setup, bool with_listing);

/// Of a program that could not be lowered or, if it has a setup, bound.
FailedResult describe_failure(const std::shared_ptr<Program>& program, const Setup* setup = nullptr);

/// The data of each input, generated where none is given. Throws Cancelled and DataError.
std::vector<SharedArray> input_arrays(const Setup& setup, InputStore& store, const std::stop_token& stop);
/// New ones. Throws DataError.
std::vector<SharedArray> output_arrays(const Setup& setup);

} // namespace lw
