#pragma once

#include "views/history/entries.h"

#include <QObject>
#include <QThreadPool>

namespace lw {

/// Works the open document's HistoryStore on a thread of its own, in the order of the calls.
class VersionKeeper : public QObject {
    Q_OBJECT

public:
    VersionKeeper();

    /// As of the last call that has finished.
    const VersionList& list() const { return list_; }
    /// Turns to the history of another document. One that is not stored starts empty, and leaves no trace.
    void open(const std::string& document, bool is_stored);
    /// The document goes on under another name, and takes its versions along.
    void rename(const std::string& document);
    /// It becomes the current version, unless `set_current` is called meanwhile.
    void record(const std::shared_ptr<const MeasuredResult>& measured, bool as_baseline);
    /// Of a text other than the document's.
    void record_baseline(const Version& version);
    /// 0 while the document is no version that has been measured.
    void set_current(int number);
    void pin(int number);
    void clear();

signals:
    void changed();

private:
    /// `work` gives the number of the current version, or 0 to leave that as it is.
    void change(const std::function<int()>& work);

    VersionList list_;
    /// These count the calls that outdate a list, or its current version, that is under way.
    int documents_ = 0;
    int currents_ = 0;

    // For the thread alone.
    std::optional<HistoryStore> store_;
    VersionList listed_;

    /// Last, so that its work ends before the rest goes.
    QThreadPool thread_;
};

} // namespace lw
