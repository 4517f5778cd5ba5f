#pragma once

#include "app/window/documents/code_choices.h"
#include "views/common/style/theme.h"

#include <QMap>
#include <QStringList>

namespace lw {

/// What the window remembers from one start to the next.
struct Settings {
    static constexpr int default_font_size = 12;
    static constexpr int least_font_size = 9;
    static constexpr int greatest_font_size = 28;

    ThemeKind theme = ThemeKind::Dark;
    int font_size = default_font_size;
    bool wrap_lines = true;
    /// The latest first.
    QStringList recent_files;
    /// As Qt saves them.
    QByteArray geometry;
    QList<QByteArray> splitters;
    /// The size chosen for playback, as `--extents` spells it, by the document's path or else its name.
    QMap<QString, QString> playback_sizes;
    /// The teacher's folder whose lessons are the course. Empty for the built-in one.
    QString course_folder;
    CodeChoices code;
    /// There was no file. It is not stored.
    bool is_first_start = false;

    void add_recent_file(const QString& path);
};

/// `loopwright/settings.json` in the user's folder for configuration.
QString default_settings_path();
/// What is missing or damaged takes its default.
Settings load_settings(const QString& path);
/// Atomically. A file of a later format is left as it is. Throws FileError.
void save_settings(const QString& path, const Settings& settings);

} // namespace lw
