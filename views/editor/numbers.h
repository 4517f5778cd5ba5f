#pragma once

#include "views/common/scrub.h"
#include "views/editor/tracked_text.h"

class QTextBlock;

namespace lw {

/// A decimal literal in the source, without its suffix.
struct SourceNumber {
    /// With its minus sign, unless that subtracts.
    CodeRange range;
    /// 0.05 is 5 with 2 decimals.
    int64_t digits = 0;
    int decimals = 0;
    bool has_point = false;
    /// A minus sign before it would not run into another sign.
    bool may_be_negative = false;

    /// How it is spelt after that travel. A fraction moves by its last decimal place.
    QString after(Travel travel) const;
};

/// The one that a position of the document is in or beside. Names, strings and comments have none.
std::optional<SourceNumber> number_at(const QTextBlock& block, int position);

} // namespace lw
