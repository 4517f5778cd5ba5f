#include "app/window/project/clues.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <deque>

namespace lw {
namespace {

constexpr std::string_view missing_include = "cannot read the included file '";
/// The search holds up the window, and above a project there may be a whole disk.
constexpr int most_levels_up = 2;
constexpr int most_levels_down = 3;
constexpr int most_folders_searched = 400;

bool says(const Diagnostic& problem, std::string_view words) {
    const auto has = [&](const std::string& text) { return text.find(words) != std::string::npos; };
    return has(problem.message) || std::ranges::any_of(problem.notes, has, &Diagnostic::Note::message);
}

/// The shallowest first. It leaves out the folder `searched`.
QString folder_under(const QString& top, const QString& searched, const QString& name) {
    std::deque<std::pair<QDir, int>> waiting{{QDir(top), 0}};
    for (int count = 0; count < most_folders_searched && !waiting.empty(); count++, waiting.pop_front()) {
        const auto [folder, depth] = waiting.front();
        if (QFileInfo(folder.filePath(name)).isFile()) {
            return folder.path();
        }
        for (const QString& inner :
             depth < most_levels_down ? folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot) : QStringList()) {
            if (folder.filePath(inner) != searched) {
                waiting.emplace_back(QDir(folder.filePath(inner)), depth + 1);
            }
        }
    }
    return {};
}

} // namespace

std::optional<ProjectForm::Field> field_to_mend(const Diagnostic& problem) {
    using enum ProjectForm::Field;
    static constexpr std::pair<std::string_view, ProjectForm::Field> clues[] = {
        {missing_include, IncludeFolders},
        {"cannot read the source", Sources},
        {"is declared, but its", Sources},
        {"which no source registers", Sources},
        {"#error", Defines},
        {"names no macro", Defines},
        {"the document has", Pipeline},
        {".type=", Pasted},
        {".dim=", Pasted},
        {".size=", Pasted},
    };
    static const QRegularExpression unknown_macro("^'[A-Z][A-Z0-9_]+' is not declared");
    if (problem.severity != Severity::Error) {
        return std::nullopt;
    }
    const auto* clue = std::ranges::find_if(clues, [&](const auto& any) { return says(problem, any.first); });
    if (clue != std::end(clues)) {
        return clue->second;
    }
    return QString::fromStdString(problem.message).contains(unknown_macro) ? std::optional(Defines) : std::nullopt;
}

QString folder_to_mend(const Diagnostic& problem, const QString& document) {
    if (!problem.message.starts_with(missing_include) || !QFileInfo(document).isAbsolute()) {
        return {};
    }
    const QString name = QString::fromStdString(problem.message).section('\'', 1, 1);
    QDir top = QFileInfo(document).dir();
    QString searched;
    for (int level = 0; level <= most_levels_up; level++) {
        if (QString found = folder_under(top.path(), searched, name); !found.isEmpty()) {
            return found;
        }
        searched = top.path();
        // Beyond the user's own folder nothing is theirs.
        if (top == QDir::home() || !top.cdUp() || top.isRoot()) {
            break;
        }
    }
    return {};
}

} // namespace lw
