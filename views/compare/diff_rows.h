#pragma once

#include "engine/base/diff.h"

#include <QString>

#include <set>

namespace lw {

/// A row of a diff that is shown side by side.
struct PairedRow {
    /// A Heading has the name of the file that follows as the text of `after`.
    enum class Kind : uint8_t { Same, Changed, Fold, Heading };

    struct Half {
        /// Counts from 1. It is 0 where this side has no line.
        int line = 0;
        /// With spaces for tabs.
        QString text;
        bool starts_in_comment = false;
        /// The characters [begin, end) are what sets it apart from the line beside it.
        int begin = 0;
        int end = 0;
    };

    Kind kind = Kind::Same;
    Half before;
    Half after;
    /// Of a Fold: how many rows it stands for. Its halves are those of the first.
    int hidden = 0;
    /// Of a Fold: what tells it from the others.
    int key = 0;
};

/// Puts each removed line beside the added line that is most like it.
std::vector<PairedRow> pair_rows(const Diff& diff);
/// Folds the unchanged rows that are far from a change, but not the runs whose key is in `opened`.
std::vector<PairedRow> fold_rows(const std::vector<PairedRow>& rows, const std::set<int>& opened);
/// The first row of each run of changes.
std::vector<int> change_starts(const std::vector<PairedRow>& rows);

} // namespace lw
