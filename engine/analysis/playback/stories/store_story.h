#pragma once

#include "engine/analysis/playback/trace.h"

namespace lw {

/// A point that a store reads.
struct PointRead {
    /// Where its value comes from, as the reader sees it.
    enum class Age : uint8_t {
        /// An input or a constant.
        Given,
        /// Computed in this turn of the innermost loop that holds both stores.
        New,
        /// Kept from an earlier turn of such a loop.
        Reused,
        /// Computed before the reader's outermost loop began.
        Earlier,
        /// The value that the point being stored had so far.
        Own,
        /// Nothing has written it.
        Unwritten,
    };

    /// Absent only if it is Unwritten.
    CellId cell;
    EventId from;
    std::optional<Scalar> value;
    Age age = Age::Given;
    /// An index into `Trace::reads` and `ReuseDistances::of_reads`.
    int32_t index = 0;
};

struct StoreStory {
    EventId event;
    CellId cell;
    /// None if it is guarded.
    std::optional<Scalar> value;
    /// In the order of the expression.
    std::vector<PointRead> reads;
};

/// What was read earlier for some stores: by the stores that they read, by those that these read, and so on.
struct EarlierReads {
    /// In ascending order, so those of a grid stand together.
    std::vector<CellId> cells;
    /// False if the search was cut short. The nearest stores come first.
    bool is_complete = true;
};

StoreStory story_of_store(const Trace& trace, EventId event);
/// For the events [first, end), such as the lanes of a vector. It looks at no more than about `most_reads` reads.
EarlierReads earlier_reads(const Trace& trace, EventId first, EventId end, int32_t most_reads = 20'000);

/// None if it is guarded.
std::optional<Scalar> stored_value(const Trace& trace, EventId event);
/// None unless it is of an input or a constant.
std::optional<Scalar> given_value(const Trace& trace, CellId cell);
/// "given", "new this turn", "reused", "computed earlier", "so far", "never written".
std::string_view age_remark(PointRead::Age age);

} // namespace lw
