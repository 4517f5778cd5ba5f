#pragma once

#include "engine/live/compare/sweep.h"

#include <QString>

namespace lw {

/// Something that a sweep can vary.
struct SweepSubject {
    enum class Kind : uint8_t { Factor, Number, Size };

    Kind kind = Kind::Size;
    /// A Number has no stage or loop, and the Size only a label.
    SweepFactor factor;
    /// Of the Size: that of the first output.
    Shape shape;

    /// Whether `other`, of another revision, stands for the same thing.
    bool is_same(const SweepSubject& other) const;
};

/// As it is typed.
struct SweepRange {
    QString from;
    QString to;
    /// Of a size, how many there are. Otherwise what is added, or nothing for doubling.
    QString step;
};

/// The factor of each split, the whole number at the cursor if that is none of them, and the size.
std::vector<SweepSubject> sweep_subjects(const LoweredResult& version, Span cursor);
SweepRange usual_range(const SweepSubject& subject);
/// What is wrong with a range, or an empty string.
QString range_fault(const SweepSubject& subject, const SweepRange& range);
/// The present value is among the points if it is in the range. It reads the text once for each, so it is not for the
/// window's thread. Throws Cancelled.
Sweep plan_sweep(const LoweredResult& version, const SweepSubject& subject, const SweepRange& range,
                 const std::stop_token& stop = {});

} // namespace lw
