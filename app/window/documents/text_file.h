#pragma once

#include <QString>
#include <QStringConverter>

#include <stdexcept>

namespace lw {

/// How a file was stored, so that it can be saved the same way.
struct TextForm {
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool byte_order_mark = false;
    /// That of its first line.
    QString line_ending = "\n";
    /// It has bytes that are not of its encoding, which saving would replace.
    bool has_stray_bytes = false;
};

struct TextFile {
    /// With `\n` between its lines.
    QString text;
    TextForm form;
};

/// Names the file and the cause.
struct FileError : std::runtime_error {
    explicit FileError(const QString& message) : std::runtime_error(message.toStdString()) {}
};

/// Throws FileError.
TextFile read_text_file(const QString& path);
/// Atomically, through links and keeping permissions. Throws FileError, and then the file is as it was.
void write_text_file(const QString& path, const TextFile& file);

} // namespace lw
