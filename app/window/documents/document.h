#pragma once

#include "app/window/documents/text_file.h"

#include <QObject>

#include <functional>
#include <optional>

namespace lw {

class CodeEdit;

/// Ties the editor's text to a file, and asks the user before any of it would be lost.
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

    explicit Document(CodeEdit& edit);

    /// Absolute. Empty for a new document or an example, until it is saved.
    const QString& path() const { return path_; }
    const QString& name() const { return name_; }
    bool is_modified() const;
    const std::optional<Keeping>& keeping() const { return keeping_; }
    /// Empty unless the text is kept.
    QString whereabouts() const { return keeping_ ? keeping_->whereabouts : QString(); }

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
    bool save();
    bool save_as();
    /// Offers to save changes, unless they are kept.
    bool may_discard();

signals:
    /// The editor still has the old text.
    void about_to_replace();
    /// Another text is in the editor.
    void replaced();
    /// The name, the path or whether it is modified is another.
    void status_changed();
    /// It was opened from a file or saved to one.
    void file_used(const QString& path);

private:
    bool write_to(const QString& path);
    void replace(const QString& path, const QString& name, const TextFile& file, std::optional<Keeping> keeping = {});

    CodeEdit& edit_;
    QString path_;
    QString name_;
    /// Where the file dialogs start.
    QString folder_;
    TextForm form_;
    std::optional<Keeping> keeping_;
};

} // namespace lw
