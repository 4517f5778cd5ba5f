#include "app/window/documents/document.h"

#include "app/window/dialogs.h"
#include "app/window/sources/source_tabs.h"

#include <QFileDialog>
#include <QLocale>

#include <algorithm>

namespace lw {
namespace {

constexpr const char* source_filter = "C++ (*.cpp *.cc *.cxx *.h *.hpp);;All files (*)";

} // namespace

Document::Document(SourceTabs& tabs)
    : tabs_(tabs), edit_(tabs.tabs().front().code()), own_(tie(*tabs.tabs().front().editor, {}, {})),
      joint_steps_(tabs), folder_(QDir::currentPath()) {
    tabs.for_all(this, [this](CodeEdit& code) {
        connect(&code, &QPlainTextEdit::modificationChanged, this, &Document::show_status);
    });
    connect(&watch_, &DiskWatch::stirred, this, &Document::follow_disk);
}

bool Document::is_own_modified() const {
    return own_->is_modified() && !(keeping_ && path().isEmpty());
}

bool Document::is_modified() const {
    return is_own_modified() ||
           std::ranges::any_of(others_, [](const auto& other) { return other.second->is_modified(); });
}

void Document::replace(const QString& path, const QString& name, const TextFile& file, std::optional<Keeping> keeping) {
    emit about_to_replace();
    while (!others_.empty()) {
        close_other(std::string(others_.begin()->first));
    }
    awaited_.clear();
    joint_steps_.clear();
    keeping_ = std::move(keeping);
    name_ = name;
    own_ = tie(own_->editor(), path, file);
    edit_.load(file.text);
    show_status();
    emit replaced();
}

void Document::load(const QString& path, const TextFile& file) {
    const QFileInfo info(path);
    folder_ = info.absolutePath();
    replace(info.absoluteFilePath(), info.fileName(), file);
    emit file_used(own_->path());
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
    const std::string& front = tabs_.front().path;
    return save(front.empty() ? *own_ : *others_.at(front));
}

bool Document::save(DiskFile& file) {
    if (&file != own_.get()) {
        return file.write_to(file.path());
    }
    return path().isEmpty() ? save_as() : write_to(path());
}

bool Document::save_all() {
    // A question lets results come in, which open and close files. So none is held on to.
    while (true) {
        const auto next = std::ranges::find_if(others_, [](const auto& other) { return other.second->is_modified(); });
        if (next == others_.end()) {
            return !is_own_modified() || save(*own_);
        }
        if (!save(*next->second)) {
            return false;
        }
    }
}

bool Document::save_as() {
    QFileDialog dialog(edit_.window(), "Save As", folder_, source_filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("cpp");
    dialog.selectFile(name_);
    return dialog.exec() == QDialog::Accepted && write_to(dialog.selectedFiles().constFirst());
}

bool Document::write_to(const QString& path) {
    const QString before = own_->path();
    if (!own_->write_to(path)) {
        return false;
    }
    const QFileInfo info(path);
    name_ = info.fileName();
    folder_ = info.absolutePath();
    show_status();
    emit file_used(own_->path());
    // Its includes are sought beside it.
    if (!others_.empty() && before != own_->path()) {
        emit outdated();
    }
    return true;
}

bool Document::may_discard() {
    QStringList names;
    const bool loses_own = !(keeping_ && keeping_->keep()) && own_->is_modified();
    if (loses_own) {
        names << name_;
    }
    for (const auto& [path, file] : others_) {
        if (file->is_modified()) {
            names << way_to(path);
        }
    }
    if (names.isEmpty()) {
        return true;
    }
    const SaveAnswer answer =
        ask_to_save(edit_.window(), QLocale(QLocale::English, QLocale::UnitedKingdom).createSeparatedList(names));
    return answer == SaveAnswer::Discard || (answer == SaveAnswer::Save && (!loses_own || save(*own_)) && save_all());
}

} // namespace lw
