#pragma once

#include "engine/lessons/progress.h"

#include <QObject>
#include <QThreadPool>

namespace lw {

/// Works the ProgressStore on a thread of its own, so that typing never waits for the disk.
class ProgressKeeper : public QObject {
    Q_OBJECT

public:
    ProgressKeeper();

    /// With every change, whether or not it has been stored yet.
    const Progress& progress() const { return progress_; }
    /// Why progress is not kept, or what became of a damaged file. Mostly empty.
    const QString& notice() const { return notice_; }

    /// `edit` is called twice, on either thread.
    void change(const Lesson& lesson, const std::function<void(LessonProgress&)>& edit);
    void visit(const Lesson& lesson);
    /// Waits for the changes so far, and takes in those of other windows. Gives whether they are in the file.
    bool catch_up();

signals:
    void changed();

private:
    void store(const std::function<void()>& work);

    ProgressStore store_;
    Progress progress_;
    QString notice_;
    /// Last, so that its work ends before the rest goes.
    QThreadPool thread_;
};

} // namespace lw
