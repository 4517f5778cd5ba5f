#include "app/window/project/project_items.h"

#include "app/window/documents/document.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/project/clues.h"
#include "app/window/project/project_sheet.h"
#include "app/window/workbench.h"
#include "engine/live/project/request_files.h"
#include "engine/live/system/files.h"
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

class ProjectItems : public QObject {
public:
    ProjectItems(QMenu& menu, MainWindow& window) : QObject(&window.workbench()), window_(window) {
        add_item(menu, "&Project Settings…", "Ctrl+,", [this] { open(Field::Sources); });
        QAction* paste = add_item(menu, "Paste a &Build Command…", "Ctrl+Shift+V", [this] { open_with_clipboard(); });
        add_paste_button(paste);
        auto& problems = window.workbench().view<ProblemsView>(PaneKind::Problems);
        problems.is_about_project = [](const Diagnostic& problem) { return field_to_mend(problem).has_value(); };
        connect(&problems, &ProblemsView::project_chosen, this, &ProjectItems::open_to_mend);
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

    void open_to_mend(const Diagnostic& problem) {
        ProjectSheet* sheet = open(field_to_mend(problem).value());
        if (const QString folder = folder_to_mend(problem, window_.document().path()); !folder.isEmpty()) {
            sheet->suggest_folder(folder);
        }
    }

    /// A file that is missing may yet be made.
    void follow_failure(const std::shared_ptr<const FailedResult>& result) {
        const auto may_lack_file = [](const Diagnostic& problem) {
            return field_to_mend(problem) == Field::Sources || field_to_mend(problem) == Field::IncludeFolders;
        };
        if (std::ranges::none_of(result->diagnostics, may_lack_file)) {
            return;
        }
        search_.start([this, result, request = window_.request()](const auto& stop, const Legwork::Post& post) {
            std::map<std::string, std::string> versions;
            const auto note = [&](const std::string& path) { versions.emplace(path, version_of_file(path)); };
            const bool is_outdated = retrace_reading(request, *result->sources, note, stop);
            post([this, versions, is_outdated] {
                is_outdated ? window_.submit() : window_.document().await_files(versions);
            });
        });
    }

    MainWindow& window_;
    QPointer<ProjectSheet> sheet_;
    Legwork search_;
};

} // namespace

void add_project_items(QMenu& menu, MainWindow& window) {
    new ProjectItems(menu, window);
}

} // namespace lw
