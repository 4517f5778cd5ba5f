#pragma once

#include "engine/base/text_edit.h"
#include "engine/live/request.h"
#include "views/editor/code_edit.h"

namespace lw {

class Editor;
class PaneTabs;

/// The editors of all of a pipeline's files, each under a tab. The first is for the document's own file.
/// It knows nothing of the disk.
class SourceTabs : public QObject {
    Q_OBJECT

public:
    struct Tab {
        /// As the engine names the file. Empty for the document's own.
        std::string path;
        QWidget* page = nullptr;
        Editor* editor = nullptr;

        CodeEdit& code() const;
    };

    /// The same in all editors.
    struct Look {
        int font_size = 12;
        bool wraps = true;
        bool is_heat_stale = false;
        bool is_heat_hidden = false;
    };

    SourceTabs(PaneTabs& strip, Tab own, Selection& selection);

    const std::vector<Tab>& tabs() const { return tabs_; }
    const Tab& front() const;
    /// Null if it has no tab.
    CodeEdit* code_of(const std::string& path) const;
    CodeEdit* code_of(const Sources& sources, FileId file) const;
    /// Without ids if the file was not read.
    static ReadText as_read(const Tab& tab, const Sources& sources);
    bool has_keyboard() const;
    /// That of the editor in front, or else of any.
    const Diagnostic* problem_to_fix() const;

    Editor& add(const std::string& path, const QString& text);
    void remove(const std::string& path);
    void set_title(const Tab& tab, const QString& title, const QString& tooltip);
    void set_badge(const Tab& tab, int errors);
    /// The keyboard follows only from another editor.
    void bring_forward(const CodeEdit& code);
    /// Goes round at the ends.
    void step(bool forward);

    /// Calls it for each editor that there is, and for each that is added while `context` lives.
    void for_all(QObject* context, const std::function<void(CodeEdit&)>& act);
    /// For what a result says about each file.
    void annotate(const Sources& sources, const std::function<void(CodeEdit&, const ReadText&)>& act) const;
    void change_look(const std::function<void(Look&)>& change);
    /// Unless `find` gives a range in the editor in front, goes to the first in which it does.
    void reveal(const std::function<std::optional<CodeRange>(const CodeEdit&)>& find);

    /// Whether the editors have the request's texts.
    bool hold(const Request& request) const;
    /// As one undo step, in sight. Gives false if the file has no tab, or the words have been edited since.
    bool apply(const Sources& sources, const TextEdit& edit);
    /// As `CodeEdit::end_draft`, wherever the draft is.
    void end_draft(bool keep) const;

signals:
    void added(lw::CodeEdit& code);
    void front_changed();
    /// As those of any editor.
    void edited();
    void rewritten();

private:
    void adopt(const Tab& tab);
    void show_look(CodeEdit& code) const;
    void follow_choice(const QObject* by);

    PaneTabs& strip_;
    Selection& selection_;
    std::vector<Tab> tabs_;
    Look look_;
};

} // namespace lw
