#pragma once

#include "engine/lower/storage/levels.h"

namespace lw {

/// A count that the producer of an async Func shares with its consumer. The consumer may yet be split between threads,
/// and each that reads the Func then gets a semaphore of its own. So the consumer has just one Signal on a channel.
struct SharedCount {
    VarId var;
    Expr count;
};

/// A Signal of the consumer stands at the Storage, and one of the producer at the Production.
bool is_consumer_signal(const Lowering& cx, StmtId stmt);

/// Whether a statement is the Produce of this production, or of one that it shares loops with.
bool computes(const Lowering& cx, StmtId stmt, PlaceId production);

struct Paced {
    StmtId body;
    std::vector<SharedCount> channels;
};

/// Adds the Signals that let these productions of one storage run on a thread of their own. The consumer waits for each
/// production. If `runs_ahead`, the body holds the loops that refill the storage, and the producer waits wherever it
/// would overwrite what is unread. No wait ever blocks if the statements run in their order, so none can deadlock.
Paced add_signals(Lowering& cx, StmtId body, const std::vector<PlaceId>& productions, bool runs_ahead);

} // namespace lw
