#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace lw {

/// Says when some files may have been written, replaced, made or deleted. Neither they nor their folders need exist.
class DiskWatch : public QObject {
    Q_OBJECT

public:
    DiskWatch();

    void set_files(const QStringList& paths);

signals:
    void stirred();

private:
    void renew();

    QStringList files_;
    QFileSystemWatcher watcher_;
    QTimer settling_;
};

} // namespace lw
