#pragma once

#include "engine/base/diff.h"
#include "engine/live/history/history.h"

#include <QStringList>

namespace lw {

/// A version as the History pane shows it.
struct VersionEntry {
    std::shared_ptr<const Version> version;
    /// The number of the version before it, or 0.
    int previous = 0;
    /// The lines that it removed from that version and added to it, without their indentation.
    Diff changes;
    /// Which conditions are others than that version's: "size", "inputs", "target", "pipeline".
    QStringList marks;
    /// The fastest under its conditions.
    bool is_best = false;
};

/// All that the History pane shows.
struct VersionList {
    /// The oldest first.
    std::vector<VersionEntry> entries;
    /// Numbers of versions, or 0.
    int baseline = 0;
    int current = 0;
    /// The one that was current last. It stays while an edit is being measured.
    int recent = 0;
    QString notice;

    /// -1 if there is none.
    int index_of(int number) const;
    /// Null if there is none.
    const VersionEntry* find(int number) const;
    /// Of the recent version's conditions, else of the latest's.
    const VersionEntry* best() const;
};

/// It compares texts, but for those that `earlier`, a list of the same document, has compared.
VersionList list_versions(const History& history, const VersionList& earlier = {});

/// "v12"
QString version_name(int number);
/// What sets a version apart from the one before, if not its text: "size 640 × 480".
QString version_remark(const VersionEntry& entry);
/// A tooltip with its time, date, conditions and changes.
QString version_tooltip(const VersionList& list, const VersionEntry& entry);

} // namespace lw
