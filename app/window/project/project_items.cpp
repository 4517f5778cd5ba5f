#include "app/window/project/project_items.h"

#include "app/window/documents/document.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/project/project_sheet.h"
#include "app/window/workbench.h"
#include "engine/live/project/request_files.h"
#include "views/common/style/icons.h"
#include "views/problems/problems_view.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>

#include <algorithm>

namespace lw {
namespace {

using Field = ProjectSheet::Field;

/// The setting that most likely mends it, if any does.
std::optional<Field> field_for(const Diagnostic& problem) {
    constexpr std::pair<std::string_view, Field> clues[] = {
        {"cannot read the included file", Field::IncludeFolders},
        {"cannot read the source", Field::Sources},
        {"is declared, but", Field::Sources},
        {".stub.h", Field::Sources},
        {"#error", Field::Defines},
        {"names no macro", Field::Defines},
        {"no generator is registered as", Field::Pipeline},
        {"the document has", Field::Pipeline},
        {".type=", Field::Pasted},
    };
    const auto* clue = std::ranges::find_if(
        clues, [&](const auto& any) { return problem.message.find(any.first) != std::string::npos; });
    return clue == std::end(clues) || problem.severity != Severity::Error ? std::nullopt : std::optional(clue->second);
}

class ProjectItems : public QObject {
public:
    ProjectItems(QMenu& menu, MainWindow& window) : QObject(&window.workbench()), window_(window) {
        add_item(menu, "&Project Settings…", "Ctrl+,", [this] { open(Field::Sources); });
        QAction* paste = add_item(menu, "Paste a &Build Command…", "Ctrl+Shift+V", [this] { open_with_clipboard(); });
        add_paste_button(paste);
        auto& problems = window.workbench().view<ProblemsView>(PaneKind::Problems);
        problems.is_about_project = [](const Diagnostic& problem) { return field_for(problem).has_value(); };
        connect(&problems, &ProblemsView::project_chosen, this, [this] { open(wanted_); });
        connect(&window.link(), &LiveLink::submitted, this, [this] { search_.cancel(); });
        connect(&window.link(), &LiveLink::failed, this, &ProjectItems::follow_failure);
    }

private:
    void add_paste_button(QAction* paste) {
        auto* button = new QToolButton;
        button->setText(" Paste a build command");
        button->setIcon(icon("clipboard"));
        button->setIconSize({12, 12});
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setProperty("role", "segment");
        button->setFocusPolicy(Qt::NoFocus);
        button->setToolTip("Take the types, parameters and target from a generator's command line or from CMake "
                           "(Ctrl+Shift+V)");
        connect(button, &QToolButton::clicked, paste, &QAction::trigger);
        window_.workbench().set_tools(PaneKind::Inputs, button);
    }

    ProjectSheet* open(Field field) {
        if (!sheet_) {
            sheet_ = new ProjectSheet(&window_, window_.request());
            connect(sheet_, &QDialog::accepted, this, [this] {
                window_.set_choices(sheet_->choices());
                window_.submit();
            });
        }
        sheet_->open_at(field);
        return sheet_;
    }

    void open_with_clipboard() { open(Field::Pasted)->offer(QGuiApplication::clipboard()->text()); }

    /// A file that is missing may yet be made.
    void follow_failure(const std::shared_ptr<const FailedResult>& result) {
        const auto problem = std::ranges::find_if(result->diagnostics, [](const auto& any) { return field_for(any).has_value(); });
        if (problem == result->diagnostics.end()) {
            return;
        }
        wanted_ = *field_for(*problem);
        search_.start([this, request = window_.request()](const std::stop_token& stop, const Legwork::Post& post) {
            post([this, paths = missing_files(request, stop)] { window_.document().await_files(paths); });
        });
    }

    MainWindow& window_;
    QPointer<ProjectSheet> sheet_;
    Field wanted_ = Field::Sources;
    Legwork search_;
};

} // namespace

void add_project_items(QMenu& menu, MainWindow& window) {
    new ProjectItems(menu, window);
}

} // namespace lw
