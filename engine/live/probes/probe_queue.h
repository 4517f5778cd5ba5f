#pragma once

#include "engine/live/probes/probe.h"

#include <map>
#include <optional>
#include <utility>

namespace lw {

/// The probes of one revision. The worker has one at a time, and a later wish of a kind replaces an earlier one.
class ProbeQueue {
public:
    void want(const Probe& probe) { wanted_[probe.kind] = probe; }
    bool has_wishes() const { return !wanted_.empty(); }

    /// The probe to assign now, if any. It is under way until `finish`.
    std::optional<Probe> next(bool is_settled) {
        for (const Probe::Kind kind : {Probe::Kind::StageImage, Probe::Kind::Timeline}) {
            if (!under_way_ && wanted_.contains(kind) && (is_settled || kind == Probe::Kind::StageImage)) {
                under_way_ = wanted_.extract(kind).mapped();
                return under_way_;
            }
        }
        return std::nullopt;
    }

    std::optional<Probe> finish() { return std::exchange(under_way_, std::nullopt); }

private:
    std::map<Probe::Kind, Probe> wanted_;
    std::optional<Probe> under_way_;
};

} // namespace lw
