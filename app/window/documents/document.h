#pragma once

#include "app/window/documents/disk_file.h"
#include "app/window/documents/disk_watch.h"
#include "app/window/sources/joint_steps.h"
#include "engine/base/source.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace lw {

struct Request;

/// The file that was opened and those that its pipeline reads, each in an editor. It asks the user before any of their
/// text would be lost.
class Document : public QObject {
    Q_OBJECT

public:
    /// Of a text that a lesson keeps for the learner, and that therefore needs no file.
    struct Keeping {
        /// Stands in place of a path, such as "Learn › Tiles".
        QString whereabouts;
        /// Stores the text now, and gives whether that worked.
        std::function<bool()> keep;
        /// The text that times are held against, if any is.
        std::optional<std::string> baseline;
    };

    explicit Document(SourceTabs& tabs);

    /// Of its own file. Absolute. Empty for a new document or an example, until it is saved.
    const QString& path() const { return own_->path(); }
    const QString& name() const { return name_; }
    /// In any of its files.
    bool is_modified() const;
    const std::optional<Keeping>& keeping() const { return keeping_; }
    /// Empty unless the text is kept.
    QString whereabouts() const { return keeping_ ? keeping_->whereabouts : QString(); }

    /// From the document's folder to the file of a tab.
    QString way_to(const std::string& path) const;

    /// Gives each of these files a tab. If they are all that the pipeline needs, the others lose theirs, unless they
    /// are in front or have unsaved text.
    void show_files(const Sources& sources, bool is_whole);
    /// Files that were sought in vain, each with its `version_of_file` then. A change to one outdates the document.
    void await_files(std::map<std::string, std::string> versions);
    /// Of all files but its own, as `Request::files` takes them.
    std::map<std::string, std::string> other_texts() const;
    /// Puts the texts of a version in the editors, as one undo step.
    void take_texts(const Request& version, JointSteps::Companion companion);

    /// These replace the text without asking.
    void load(const QString& path, const TextFile& file);
    void load_unsaved(const QString& name, const QString& text);
    void load_kept(const QString& name, const QString& text, Keeping keeping);
    /// Gives whether the file could be read.
    bool load_or_report(const QString& path);

    // These may ask, and they report a failure. Those with a result give whether they went ahead.
    void start_from(const QString& name, const QString& text);
    bool open(const QString& path);
    void choose_and_open();
    /// The file in front.
    bool save();
    bool save_all();
    /// Its own file.
    bool save_as();
    /// Offers to save changes, unless they are kept.
    bool may_discard();

signals:
    /// The editor still has the old text.
    void about_to_replace();
    /// Another text is in the editor.
    void replaced();
    /// The name, the path, the files or whether one is modified is another.
    void status_changed();
    /// The pipeline would now be read otherwise, though no text was edited.
    void outdated();
    /// It was opened from a file or saved to one.
    void file_used(const QString& path);

private:
    std::unique_ptr<DiskFile> tie(Editor& editor, const QString& path, const TextFile& file);
    /// Null if it cannot be read, unless it is to be made.
    DiskFile* open_other(const std::string& path, bool may_be_missing);
    void close_other(const std::string& path);
    void follow_disk();
    void show_status();
    bool is_own_modified() const;
    bool save(DiskFile& file);
    bool write_to(const QString& path);
    void replace(const QString& path, const QString& name, const TextFile& file, std::optional<Keeping> keeping = {});

    SourceTabs& tabs_;
    CodeEdit& edit_;
    std::unique_ptr<DiskFile> own_;
    std::map<std::string, std::unique_ptr<DiskFile>> others_;
    std::map<std::string, std::string> awaited_;
    DiskWatch watch_;
    JointSteps joint_steps_;
    QString name_;
    /// Where the file dialogs start.
    QString folder_;
    std::optional<Keeping> keeping_;
};

} // namespace lw
