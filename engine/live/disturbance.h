#pragma once

#include <cstdint>

namespace lw {

/// Why a time is only rough. Of several reasons, the one that comes last here is given.
enum class Disturbance : uint8_t {
    None,
    /// The window was drawing or working something out during some of the runs.
    OwnWork,
    /// The runs used up the processor time that a container is allowed.
    CpuLimit,
    OtherPrograms,
};

/// A clause, such as "the machine is busy with other programs". Empty for None.
constexpr const char* cause_of(Disturbance disturbance) {
    switch (disturbance) {
    case Disturbance::OwnWork:
        return "Loopwright itself was at work during the runs";
    case Disturbance::CpuLimit:
        return "a limit on processor time held the runs back";
    case Disturbance::OtherPrograms:
        return "the machine is busy with other programs";
    case Disturbance::None:
        break;
    }
    return "";
}

} // namespace lw
