// The files that a document's pipeline reads beside its own.

#include "app/window/documents/document.h"
#include "app/window/sources/source_tabs.h"
#include "engine/live/project/request_files.h"
#include "engine/live/system/files.h"
#include "views/editor/editor.h"

#include <QFileInfo>

#include <algorithm>

namespace lw {
namespace {

/// A version may hold a file's bytes as the disk had them.
QString as_in_editor(const std::string& bytes) {
    QString text = QString::fromStdString(bytes).replace("\r\n", "\n").replace('\r', '\n');
    return text.startsWith(QChar::ByteOrderMark) ? text.sliced(1) : text;
}

} // namespace

QString Document::way_to(const std::string& path) const {
    const QString own = own_->path().isEmpty() ? name_ : own_->path();
    return path.empty() ? name_ : QString::fromStdString(path_from_document(path, own.toStdString()));
}

std::unique_ptr<DiskFile> Document::tie(Editor& editor, const QString& path, const TextFile& file) {
    auto tied = std::make_unique<DiskFile>(editor, path, file);
    connect(tied.get(), &DiskFile::asking, this, [this, &editor] { tabs_.bring_forward(editor.code()); });
    connect(tied.get(), &DiskFile::presence_changed, this, &Document::outdated);
    return tied;
}

DiskFile* Document::open_other(const std::string& path, bool may_be_missing) {
    if (const auto known = others_.find(path); known != others_.end()) {
        return known->second.get();
    }
    const QString name = QString::fromStdString(path);
    TextFile file;
    try {
        file = read_text_file(name);
    } catch (const FileError&) {
        if (!may_be_missing || QFileInfo::exists(name)) {
            return nullptr;
        }
    }
    return (others_[path] = tie(tabs_.add(path, file.text), name, file)).get();
}

void Document::close_other(const std::string& path) {
    others_.erase(path);
    tabs_.remove(path);
}

void Document::show_files(const Sources& sources, bool is_whole) {
    const size_t tabs_before = others_.size();
    std::vector<std::string> idle;
    bool reads_otherwise = false;
    for (const SourceFile& source : sources) {
        if (source.path() != sources[FileId{0}].path() && !others_.contains(source.path())) {
            // The editor's text is the one that counts, and it has plain line ends and no byte-order mark.
            const DiskFile* file = open_other(source.path(), false);
            reads_otherwise |= file && file->editor().code().text().toStdString() != source.text();
        }
    }
    for (const auto& [path, file] : others_) {
        const bool is_read = std::ranges::count(sources, path, &SourceFile::path) > 0;
        if (is_whole && !is_read && !file->is_modified() && path != tabs_.front().path) {
            idle.push_back(path);
        }
    }
    const bool has_changed = others_.size() != tabs_before || !idle.empty() || (is_whole && !awaited_.empty());
    std::ranges::for_each(idle, [this](const std::string& path) { close_other(path); });
    if (is_whole) {
        awaited_.clear();
    }
    if (has_changed) {
        show_status();
    }
    if (reads_otherwise) {
        emit outdated();
    }
}

void Document::await_files(std::map<std::string, std::string> versions) {
    awaited_ = std::move(versions);
    std::erase_if(awaited_, [this](const auto& file) { return others_.contains(file.first); });
    show_status();
}

std::map<std::string, std::string> Document::other_texts() const {
    std::map<std::string, std::string> texts;
    for (const auto& [path, file] : others_) {
        if (!file->is_gone()) {
            texts[path] = file->editor().code().text().toStdString();
        }
    }
    return texts;
}

void Document::take_texts(const Request& version, JointSteps::Companion companion) {
    std::vector<std::pair<CodeEdit*, QString>> texts{{&edit_, QString::fromStdString(version.text)}};
    for (const auto& [path, text] : version.files) {
        if (const DiskFile* file = path == own_->path().toStdString() ? nullptr : open_other(path, true)) {
            texts.emplace_back(&file->editor().code(), as_in_editor(text));
            file->editor().code().document()->setModified(file->is_modified() || file->is_gone());
        }
    }
    joint_steps_.apply(texts, std::move(companion));
    show_status();
}

void Document::follow_disk() {
    own_->follow_disk();
    for (const auto& [path, file] : others_) {
        file->follow_disk();
    }
    if (std::erase_if(awaited_, [](const auto& file) { return version_of_file(file.first) != file.second; }) > 0) {
        emit outdated();
    }
}

void Document::show_status() {
    const auto name_of = [this](const SourceTabs::Tab& tab) { return QFileInfo(way_to(tab.path)).fileName(); };
    QStringList watched;
    for (const auto& [path, version] : awaited_) {
        watched << QString::fromStdString(path);
    }
    for (const SourceTabs::Tab& tab : tabs_.tabs()) {
        const QString whole = tab.path.empty() ? path() : QString::fromStdString(tab.path);
        const bool has_namesake = std::ranges::count(tabs_.tabs(), name_of(tab), name_of) > 1;
        const bool is_marked = tab.path.empty() ? is_own_modified() : tab.code().document()->isModified();
        tabs_.set_title(tab, (has_namesake ? way_to(tab.path) : name_of(tab)) + (is_marked ? " •" : ""),
                        others_.empty() ? QString() : "<p style='white-space:pre'>" + whole.toHtmlEscaped() + "</p>");
        watched << whole;
    }
    watched.removeAll(QString());
    watch_.set_files(watched);
    emit status_changed();
}

} // namespace lw
