#include "app/window/sources/source_tabs.h"

#include "app/window/sources/included_headers.h"
#include "views/common/panes/pane_tabs.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/editor.h"

#include <algorithm>

namespace lw {

CodeEdit& SourceTabs::Tab::code() const {
    return editor->code();
}

SourceTabs::SourceTabs(PaneTabs& strip, Tab own, Selection& selection)
    : QObject(&strip), strip_(strip), selection_(selection), tabs_{std::move(own)} {
    adopt(tabs_.front());
    connect(&strip, &PaneTabs::current_changed, this, &SourceTabs::front_changed);
    connect(&strip, &PaneTabs::tab_clicked, this, [](QWidget* page) { page->setFocus(); });
    connect(&selection, &Selection::chosen, this, &SourceTabs::follow_choice);
}

void SourceTabs::adopt(const Tab& tab) {
    CodeEdit& code = tab.code();
    connect(&code, &CodeEdit::edited, this, &SourceTabs::edited);
    connect(&code, &CodeEdit::rewritten, this, &SourceTabs::rewritten);
    code.assistant().set_headers([this, &code] {
        std::map<std::string, QString> texts;
        for (const Tab& other : tabs_) {
            if (!other.path.empty() && &other.code() != &code) {
                texts[other.path] = other.code().text();
            }
        }
        return included_headers(code.text(), texts).toStdString();
    });
}

const SourceTabs::Tab& SourceTabs::front() const {
    const auto found = std::ranges::find(tabs_, strip_.current(), &Tab::page);
    return found == tabs_.end() ? tabs_.front() : *found;
}

CodeEdit* SourceTabs::code_of(const std::string& path) const {
    const auto found = std::ranges::find(tabs_, path, &Tab::path);
    return found == tabs_.end() ? nullptr : &found->code();
}

CodeEdit* SourceTabs::code_of(const Sources& sources, FileId file) const {
    const std::string& path = sources[file].path();
    return code_of(path == sources[FileId{0}].path() ? std::string() : path);
}

ReadText SourceTabs::as_read(const Tab& tab, const Sources& sources) {
    ReadText read;
    for (FileId file{0}; file.index < sources.size(); file.index++) {
        if (sources[file].path() == (tab.path.empty() ? sources[FileId{0}].path() : tab.path)) {
            read.text = sources[file].text();
            read.ids.push_back(file);
        }
    }
    return read;
}

bool SourceTabs::has_keyboard() const {
    return front().code().hasFocus();
}

const Diagnostic* SourceTabs::problem_to_fix() const {
    const Diagnostic* problem = front().code().problem_to_fix();
    for (const Tab& tab : tabs_) {
        problem = problem ? problem : tab.code().problem_to_fix();
    }
    return problem;
}

Editor& SourceTabs::add(const std::string& path, const QString& text) {
    auto* editor = new Editor(selection_);
    show_look(editor->code());
    editor->code().load(text);
    adopt(tabs_.emplace_back(Tab{path, editor, editor}));
    strip_.add({}, editor);
    emit added(editor->code());
    return *editor;
}

void SourceTabs::remove(const std::string& path) {
    const auto tab = std::ranges::find(tabs_, path, &Tab::path);
    const std::unique_ptr<QWidget> page(tab->page);
    if (page.get() == strip_.current()) {
        bring_forward(tabs_.front().code());
    }
    tabs_.erase(tab);
    strip_.remove(page.get());
}

void SourceTabs::set_title(const Tab& tab, const QString& title, const QString& tooltip) {
    strip_.set_title(tab.page, title);
    strip_.set_tooltip(tab.page, tooltip);
}

void SourceTabs::set_badge(const Tab& tab, int errors) {
    strip_.set_badge(tab.page, errors, &Theme::bad);
}

void SourceTabs::bring_forward(const CodeEdit& code) {
    const bool had_keyboard = front().page->isAncestorOf(strip_.window()->focusWidget());
    const auto tab = std::ranges::find(tabs_, &code, [](const Tab& any) { return &any.code(); });
    if (tab->page != strip_.current()) {
        strip_.bring_forward(tab->page);
        if (had_keyboard) {
            tab->code().setFocus();
        }
    }
}

void SourceTabs::step(bool forward) {
    const auto index = static_cast<size_t>(&front() - tabs_.data());
    bring_forward(tabs_[(index + (forward ? 1 : tabs_.size() - 1)) % tabs_.size()].code());
}

void SourceTabs::for_all(QObject* context, const std::function<void(CodeEdit&)>& act) {
    for (const Tab& tab : tabs_) {
        act(tab.code());
    }
    connect(this, &SourceTabs::added, context, act);
}

void SourceTabs::annotate(const Sources& sources, const std::function<void(CodeEdit&, const ReadText&)>& act) const {
    for (const Tab& tab : tabs_) {
        act(tab.code(), as_read(tab, sources));
    }
}

void SourceTabs::change_look(const std::function<void(Look&)>& change) {
    change(look_);
    for (const Tab& tab : tabs_) {
        show_look(tab.code());
    }
}

void SourceTabs::show_look(CodeEdit& code) const {
    if (code.font().pixelSize() != look_.font_size) {
        code.set_font_size(look_.font_size);
    }
    code.set_wrapping(look_.wraps);
    code.set_heat_stale(look_.is_heat_stale);
    code.set_heat_hidden(look_.is_heat_hidden);
}

void SourceTabs::reveal(const std::function<std::optional<CodeRange>(const CodeEdit&)>& find) {
    if (find(front().code())) {
        return;
    }
    for (const Tab& tab : tabs_) {
        if (const std::optional<CodeRange> range = find(tab.code())) {
            bring_forward(tab.code());
            tab.code().reveal(range->begin);
            return;
        }
    }
}

void SourceTabs::follow_choice(const QObject* by) {
    if (by == &front().code()) {
        return;
    }
    const auto has_words = [&](const CodeEdit& code) { return code.annotations().has_words_of(selection_.current()); };
    const bool is_exact = std::ranges::any_of(tabs_, has_words, &Tab::code);
    reveal([&](const CodeEdit& code) { return !is_exact || has_words(code) ? code.selected_range() : std::nullopt; });
}

bool SourceTabs::hold(const Request& request) const {
    return std::ranges::all_of(tabs_, [&](const Tab& tab) {
        const auto other = request.files.find(tab.path);
        if (!tab.path.empty() && other == request.files.end()) {
            return true;
        }
        return tab.code().text().toStdString() == (tab.path.empty() ? request.text : other->second);
    });
}

bool SourceTabs::apply(const Sources& sources, const TextEdit& edit) {
    CodeEdit* code = code_of(sources, edit.file);
    if (!code) {
        return false;
    }
    std::vector<Diagnostic::Fix> changes;
    changes.reserve(edit.replacements.size());
    for (const TextEdit::Replacement& change : edit.replacements) {
        changes.push_back({{FileId{0}, change.begin, change.end}, change.text});
    }
    bring_forward(*code);
    return code->apply_changes(sources[edit.file].text(), std::move(changes));
}

void SourceTabs::end_draft(bool keep) const {
    for (const Tab& tab : tabs_) {
        tab.code().end_draft(keep);
    }
}

} // namespace lw
