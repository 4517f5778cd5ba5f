#pragma once

#include "app/window/documents/text_file.h"

#include <QObject>

namespace lw {

class Editor;

/// Ties one editor to its file: saves it, and follows what other programs do to it.
class DiskFile : public QObject {
    Q_OBJECT

public:
    /// `file` is what the disk had when it was read. The path is empty for a text that has no file yet.
    DiskFile(Editor& editor, QString path, TextFile file);
    ~DiskFile() override;

    const QString& path() const { return path_; }
    Editor& editor() const { return editor_; }
    bool is_modified() const;
    /// The disk has no such file any more, and the editor nothing unsaved.
    bool is_gone() const { return is_missing_ && !is_modified(); }

    /// Takes the disk's text if that is new, or asks if there are unsaved edits.
    void follow_disk();
    /// It may ask, and reports a failure. Gives whether the file was written.
    bool write_to(const QString& path);

signals:
    /// The file has gone, or come back.
    void presence_changed();
    /// The editor shows a question.
    void asking();

private:
    void take_disk_text();

    Editor& editor_;
    QString path_;
    /// As it was last read or written.
    TextFile on_disk_;
    std::string version_;
    bool is_missing_ = false;
};

} // namespace lw
