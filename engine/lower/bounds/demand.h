#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// What is asked of a production. Consumers that slide read only part of it anew, but whether it can slide itself is
/// decided on the whole.
struct Demand {
    Box whole;
    Box fresh;
};

/// What all the readers of one production ask. A reader in a specialization counts only when that runs.
class Demands {
public:
    /// `level` is the production's.
    void add(const Lowering& cx, PlaceId reader, PlaceId level, const Demand& demand);
    Demand total(const Lowering& cx) const;

private:
    void add(std::span<const PlaceId> branches, const Demand& demand);

    Demand always_;
    /// The children of Choices that readers are in, and what each of them asks.
    std::vector<PlaceId> branches_;
    std::vector<Demands> by_branch_;
};

} // namespace lw
