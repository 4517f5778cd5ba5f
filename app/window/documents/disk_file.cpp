#include "app/window/documents/disk_file.h"

#include "app/window/dialogs.h"
#include "engine/live/system/files.h"
#include "views/editor/change_bar.h"
#include "views/editor/editor.h"

#include <QFileInfo>

#include <utility>

namespace lw {

DiskFile::DiskFile(Editor& editor, QString path, TextFile file)
    : editor_(editor), path_(std::move(path)), on_disk_(std::move(file)) {
    connect(&editor.change_bar(), &ChangeBar::answered, this, [this](bool takes_the_files_text) {
        editor_.code().setFocus();
        editor_.change_bar().hide();
        if (takes_the_files_text) {
            take_disk_text();
        }
    });
}

DiskFile::~DiskFile() {
    editor_.change_bar().hide();
}

bool DiskFile::is_modified() const {
    return editor_.code().document()->isModified();
}

void DiskFile::take_disk_text() {
    editor_.change_bar().hide();
    editor_.code().apply_text(on_disk_.text);
    editor_.code().document()->setModified(false);
}

void DiskFile::follow_disk() {
    const std::string version = version_of_file(path_.toStdString());
    if (path_.isEmpty() || (std::exchange(version_, version) == version && version.empty() == is_missing_)) {
        return;
    }
    const QString known = on_disk_.text;
    bool is_missing = false;
    try {
        on_disk_ = read_text_file(path_);
    } catch (const FileError&) {
        is_missing = true;
    }
    if (on_disk_.text != known && (!is_modified() || on_disk_.text == editor_.code().text())) {
        take_disk_text();
    } else if (on_disk_.text != known) {
        // No step of the undo stack leads to the saved text any more, and Qt forgets that step only on a change.
        editor_.code().document()->setModified(false);
        editor_.code().document()->setModified(true);
        editor_.change_bar().show();
        emit asking();
    }
    if (std::exchange(is_missing_, is_missing) != is_missing) {
        emit presence_changed();
    }
}

bool DiskFile::write_to(const QString& path) {
    const QString name = QFileInfo(path).fileName();
    if (path == path_) {
        follow_disk();
        if (!editor_.change_bar().isHidden()) {
            emit asking();
            report_failure(editor_.window(), name + " was not saved",
                           "Another program has changed it. Above its text, choose first which version to keep.");
            return false;
        }
        if (on_disk_.form.has_stray_bytes && !confirm_replacing_bytes(editor_.window(), name)) {
            return false;
        }
    }
    try {
        write_text_file(path, {editor_.code().text(), on_disk_.form});
    } catch (const FileError& error) {
        report_failure(editor_.window(), "The file was not saved",
                       QString(error.what()) + " Your text is still in the editor.");
        return false;
    }
    path_ = QFileInfo(path).absoluteFilePath();
    on_disk_.text = editor_.code().text();
    on_disk_.form.has_stray_bytes = false;
    editor_.change_bar().hide();
    editor_.code().document()->setModified(false);
    return true;
}

} // namespace lw
