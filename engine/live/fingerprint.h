#pragma once

#include <cstdint>

namespace lw {

class Ir;

/// The same wherever the same IR was made, so that ids mean the same in both.
uint64_t fingerprint_of(const Ir& ir);

} // namespace lw
