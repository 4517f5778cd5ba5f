#include "app/window/documents/disk_watch.h"

#include <QFileInfo>
#include <QSet>

namespace lw {
namespace {

/// A save may take several steps, between which the file is empty or missing.
constexpr std::chrono::milliseconds save_settles{60};

QString nearest_folder(const QString& path) {
    const QString folder = QFileInfo(path).absolutePath();
    return QFileInfo(folder).isDir() || folder == path ? folder : nearest_folder(folder);
}

} // namespace

DiskWatch::DiskWatch() {
    settling_.setSingleShot(true);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { settling_.start(save_settles); });
    // A folder that a build keeps busy must not put it off for ever.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!settling_.isActive()) {
            settling_.start(save_settles);
        }
    });
    connect(&settling_, &QTimer::timeout, this, [this] {
        renew();
        emit stirred();
    });
}

void DiskWatch::set_files(const QStringList& paths) {
    if (paths != files_) {
        files_ = paths;
        renew();
        // One may have changed between its reading and now.
        settling_.start(save_settles);
    }
}

/// A file that is replaced loses its watch.
void DiskWatch::renew() {
    QSet<QString> wanted;
    for (const QString& file : files_) {
        wanted << nearest_folder(file) << (QFileInfo::exists(file) ? file : nearest_folder(file));
    }
    for (const QString& path : watcher_.files() + watcher_.directories()) {
        if (!wanted.remove(path)) {
            watcher_.removePath(path);
        }
    }
    for (const QString& path : wanted) {
        watcher_.addPath(path);
    }
}

} // namespace lw
