#include "app/window/project/project_form.h"

#include "engine/live/project/remembered.h"
#include "engine/live/project/request_files.h"
#include "engine/target/target.h"
#include "views/common/text/sentence.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace lw {
namespace {

using FormField = ProjectForm::Field;

QStringList entries_of(const QString& text) {
    QStringList lines = text.split('\n');
    std::ranges::transform(lines, lines.begin(), [](const QString& line) { return line.trimmed(); });
    lines.removeAll(QString());
    return lines;
}

/// As it might be copied from a command line.
QString bare_entry(QString entry, const QString& flag) {
    entry = entry.sliced(!flag.isEmpty() && entry.startsWith(flag) ? flag.size() : 0).trimmed();
    const bool is_quoted = entry.size() > 1 && entry.front() == entry.back() && QString("'\"").contains(entry.front());
    return is_quoted ? entry.sliced(1, entry.size() - 2) : entry;
}

void add_if_new(std::vector<std::string>& list, const std::string& entry) {
    if (std::ranges::count(list, entry) == 0) {
        list.push_back(entry);
    }
}

class FormReader {
public:
    explicit FormReader(Request& request) : request_(request), document_(QString::fromStdString(request.path)) {}

    void read_source(const QString& entry) {
        const QFileInfo file = file_at(bare_entry(entry, {}));
        if (!file.isFile()) {
            blame(FormField::Sources, QString("There is no file “%1”.").arg(entry));
        } else if (file == document_) {
            blame(FormField::Sources, QString("“%1” is the document itself, and is read anyway.").arg(entry));
        }
        add_if_new(request_.project.sources, file.filePath().toStdString());
    }

    void read_folder(const QString& entry) {
        const QFileInfo folder = file_at(bare_entry(entry, "-I"));
        if (!folder.isDir()) {
            blame(FormField::IncludeFolders, QString("There is no folder “%1”.").arg(entry));
        }
        add_if_new(request_.project.include_folders, folder.filePath().toStdString());
    }

    void read_define(const QString& entry) {
        static const QRegularExpression form(R"(^[A-Za-z_]\w*(\([\w\s,.]*\))?(=|$))");
        const QString definition = bare_entry(entry, "-D");
        if (!definition.contains(form)) {
            blame(FormField::Defines, QString("“%1” is no macro: write NAME or NAME=VALUE.").arg(entry));
        }
        set_define(request_.project, definition.toStdString());
    }

    void read_binding(const QString& entry) {
        static const QRegularExpression form(R"(^([\w.$\[\]]+)\s*=\s*(.+)$)");
        const QRegularExpressionMatch match = form.match(entry);
        if (!match.hasMatch()) {
            blame(FormField::Bindings, QString("“%1” is no binding: write NAME=VALUE.").arg(entry));
        } else if (!request_.bindings.emplace(match.captured(1).toStdString(), match.captured(2).toStdString())
                        .second) {
            blame(FormField::Bindings, QString("“%1” is bound twice.").arg(match.captured(1)));
        }
    }

    void read_pipeline(const QString& entry) {
        bool is_number = false;
        const int number = entry.toInt(&is_number);
        request_.pipeline = std::max(number, 0);
        request_.generator = is_number ? "" : entry.toStdString();
        if (is_number && number < 1) {
            blame(FormField::Pipeline, "Pipelines are counted from 1.");
        }
    }

    void read_target(const QString& entry) {
        request_.target = entry.toStdString();
        if (const ParsedTarget parsed = parse_target(entry.isEmpty() ? "host" : request_.target); !parsed.target) {
            blame(FormField::Target, as_sentence(parsed.error));
        }
    }

    std::optional<ProjectForm::Fault> fault;

private:
    QFileInfo file_at(QString path) const {
        if (path == "~" || path.startsWith("~/")) {
            path.replace(0, 1, QDir::homePath());
        }
        return QFileInfo(QDir::cleanPath(document_.absoluteDir().absoluteFilePath(path)));
    }

    void blame(FormField field, const QString& words) { fault = fault.value_or(ProjectForm::Fault{field, words}); }

    Request& request_;
    QFileInfo document_;
};

} // namespace

ProjectForm ProjectForm::of(const Request& request) {
    const auto lines_of = [](const auto& entries, const auto& spell) {
        QStringList lines;
        for (const auto& entry : entries) {
            lines << QString::fromStdString(spell(entry));
        }
        return lines.join('\n');
    };
    const auto from_document = [&](const std::string& path) { return path_from_document(path, request.path); };
    return {{lines_of(request.project.sources, from_document), lines_of(request.project.include_folders, from_document),
             lines_of(request.project.defines, std::identity()),
             lines_of(request.bindings, [](const auto& binding) { return binding.first + '=' + binding.second; }),
             request.generator.empty() && request.pipeline > 0 ? QString::number(request.pipeline)
                                                               : QString::fromStdString(request.generator),
             QString::fromStdString(request.target)}};
}

std::optional<ProjectForm::Fault> ProjectForm::read_into(Request& request) const {
    request.project = {};
    request.bindings.clear();
    FormReader reader(request);
    const auto text_of = [this](Field field) { return texts.at(static_cast<size_t>(field)); };
    const auto read_each = [&](Field field, void (FormReader::*read)(const QString&)) {
        for (const QString& entry : entries_of(text_of(field))) {
            (reader.*read)(entry);
        }
    };
    read_each(Field::Sources, &FormReader::read_source);
    read_each(Field::IncludeFolders, &FormReader::read_folder);
    read_each(Field::Defines, &FormReader::read_define);
    read_each(Field::Bindings, &FormReader::read_binding);
    reader.read_pipeline(text_of(Field::Pipeline).trimmed());
    reader.read_target(text_of(Field::Target).trimmed());
    return reader.fault;
}

Request with_command(Request request, const BuildCommand& command) {
    if (!command.generator.empty()) {
        if (!request.generator.empty() && request.generator != command.generator) {
            request.bindings.clear();
        }
        request.generator = command.generator;
        request.pipeline = 0;
    }
    request.target = command.target.empty() ? request.target : command.target;
    for (const auto& [name, value] : command.bindings) {
        request.bindings[name] = value;
    }
    for (const auto list : {&Project::sources, &Project::include_folders}) {
        for (const std::string& path : command.project.*list) {
            add_if_new(request.project.*list, path);
        }
    }
    for (const std::string& definition : command.project.defines) {
        set_define(request.project, definition);
    }
    return request;
}

} // namespace lw
