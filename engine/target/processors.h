#pragma once

// A target in LLVM's terms. What its processors can do is LLVM's knowledge, which the back end fills in.

#include "engine/target/target.h"

namespace lw {

struct LlvmMachine {
    std::string triple;
    std::string processor;
    /// Applied to the processor's in this order: `+avx2`, `-fma`.
    std::vector<std::string> attributes;
};

LlvmMachine llvm_machine(const Target& target);

/// Attributes are without a sign here.
struct ProcessorCatalogue {
    std::vector<std::string> (*processors)(const std::string& triple) = nullptr;
    std::vector<std::string> (*attributes)(const std::string& triple) = nullptr;
    /// With all that follow from them.
    std::set<std::string> (*enabled)(const LlvmMachine& machine) = nullptr;
    /// This machine, with a sign on each attribute that it can be asked about.
    LlvmMachine native;
};

/// Must come before any thread reads a target with `mcpu` or `mattr`. No other target needs it.
void set_processor_catalogue(const ProcessorCatalogue& (*make)());
const ProcessorCatalogue& processor_catalogue();

/// Whether the feature is one that `mcpu` and `mattr` decide.
bool is_instruction_set(std::string_view feature);
/// Those of Halide's instruction sets that the target's processor and attributes add up to.
std::set<std::string, std::less<>> instruction_sets_of(const Target& target);
/// A feature or attribute that the target's code may use and `host` lacks.
std::optional<std::string> missing_instructions(const Target& target, const Target& host);

} // namespace lw
