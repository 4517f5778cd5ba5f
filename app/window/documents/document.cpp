#include "app/window/documents/document.h"

#include "app/window/dialogs.h"
#include "views/editor/code_edit.h"

#include <QFileDialog>

namespace lw {
namespace {

constexpr const char* source_filter = "C++ (*.cpp *.cc *.cxx *.h *.hpp);;All files (*)";

} // namespace

Document::Document(CodeEdit& edit) : edit_(edit), folder_(QDir::currentPath()) {
    connect(&edit_, &QPlainTextEdit::modificationChanged, this, &Document::status_changed);
}

bool Document::is_modified() const {
    return edit_.document()->isModified() && !(keeping_ && path_.isEmpty());
}

void Document::replace(const QString& path, const QString& name, const TextFile& file, std::optional<Keeping> keeping) {
    emit about_to_replace();
    keeping_ = std::move(keeping);
    path_ = path;
    name_ = name;
    form_ = file.form;
    edit_.load(file.text);
    emit status_changed();
    emit replaced();
}

void Document::load(const QString& path, const TextFile& file) {
    const QFileInfo info(path);
    folder_ = info.absolutePath();
    replace(info.absoluteFilePath(), info.fileName(), file);
    emit file_used(path_);
}

void Document::load_unsaved(const QString& name, const QString& text) {
    replace({}, name, {text});
}

void Document::load_kept(const QString& name, const QString& text, Keeping keeping) {
    replace({}, name, {text}, std::move(keeping));
}

void Document::start_from(const QString& name, const QString& text) {
    if (may_discard()) {
        load_unsaved(name, text);
    }
}

bool Document::load_or_report(const QString& path) {
    try {
        load(path, read_text_file(path));
        return true;
    } catch (const FileError& error) {
        report_failure(edit_.window(), "The file was not opened", error.what());
        return false;
    }
}

bool Document::open(const QString& path) {
    return may_discard() && load_or_report(path);
}

void Document::choose_and_open() {
    const QString path = QFileDialog::getOpenFileName(edit_.window(), "Open", folder_, source_filter);
    if (!path.isEmpty()) {
        open(path);
    }
}

bool Document::save() {
    return path_.isEmpty() ? save_as() : write_to(path_);
}

bool Document::save_as() {
    QFileDialog dialog(edit_.window(), "Save As", folder_, source_filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("cpp");
    dialog.selectFile(name_);
    return dialog.exec() == QDialog::Accepted && write_to(dialog.selectedFiles().constFirst());
}

bool Document::write_to(const QString& path) {
    if (form_.has_stray_bytes && path == path_ && !confirm_replacing_bytes(edit_.window(), name_)) {
        return false;
    }
    try {
        write_text_file(path, {edit_.text(), form_});
    } catch (const FileError& error) {
        report_failure(edit_.window(), "The file was not saved",
                       QString(error.what()) + " Your text is still in the editor.");
        return false;
    }
    const QFileInfo info(path);
    path_ = info.absoluteFilePath();
    name_ = info.fileName();
    folder_ = info.absolutePath();
    form_.has_stray_bytes = false;
    edit_.document()->setModified(false);
    emit status_changed();
    emit file_used(path_);
    return true;
}

bool Document::may_discard() {
    if ((keeping_ && keeping_->keep()) || !edit_.document()->isModified()) {
        return true;
    }
    const SaveAnswer answer = ask_to_save(edit_.window(), name_);
    return answer == SaveAnswer::Discard || (answer == SaveAnswer::Save && save());
}

} // namespace lw
