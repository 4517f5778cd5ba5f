#pragma once

#include "tests/property/running/outcome.h"

#include <map>

namespace lw::property {

/// The message without its names and numbers, so that refusals for one reason count together.
std::string reason_in(const std::string& message);

/// The counts of a run.
class Tally {
public:
    void add(uint32_t seed, const std::string& source, const Outcome& outcome);

    int count(Verdict verdict) const;
    /// In how many accepted cases the feature stands.
    int accepted_with(const std::string& feature) const;
    std::string report() const;

private:
    struct Reason {
        int count = 0;
        uint32_t first_seed = UINT32_MAX;
    };

    std::map<Verdict, std::map<std::string, Reason>> reasons_;
    std::map<std::string, int> features_;
    int in_machine_code_ = 0;
};

} // namespace lw::property
