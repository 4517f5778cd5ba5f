#include "app/window/documents/settings.h"

#include "app/window/documents/text_file.h"
#include "engine/export/code/words/code_words.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

#include <algorithm>

namespace lw {
namespace {

constexpr int settings_version = 1;
constexpr int most_recent_files = 10;

QJsonObject read_object(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

QByteArray from_base64(const QJsonValue& value) {
    return QByteArray::fromBase64(value.toString().toLatin1());
}

CodeChoices code_choices_in(const QJsonObject& stored) {
    const auto word = [&](const char* key) { return stored[key].toString().toStdString(); };
    CodeChoices choices;
    choices.shown = code_format_named(word("shown")).value_or(choices.shown);
    choices.format = code_format_named(word("format")).value_or(choices.format);
    choices.form = code_form_named(word("form")).value_or(choices.form);
    const QJsonObject documents = stored["documents"].toObject();
    for (const QString& document : documents.keys()) {
        const QJsonValue own = documents[document];
        choices.documents[document] = {own["name"].toString(), own["target"].toString(), own["folder"].toString()};
    }
    return choices;
}

QJsonObject to_json(const CodeChoices& choices) {
    QJsonObject documents;
    for (const auto& [document, own] : choices.documents.asKeyValueRange()) {
        documents[document] = QJsonObject{{"name", own.name}, {"target", own.target}, {"folder", own.folder}};
    }
    return {{"shown", QString::fromUtf8(words_for(choices.shown).word)},
            {"format", QString::fromUtf8(words_for(choices.format).word)},
            {"form", QString::fromUtf8(words_for(choices.form).word)},
            {"documents", documents}};
}

} // namespace

void Settings::add_recent_file(const QString& path) {
    recent_files.removeAll(path);
    recent_files.prepend(path);
    recent_files = recent_files.mid(0, most_recent_files);
}

QString default_settings_path() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/loopwright/settings.json";
}

Settings load_settings(const QString& path) {
    const QJsonObject stored = read_object(path);
    Settings settings;
    settings.is_first_start = !QFile::exists(path);
    if (stored["version"] != settings_version) {
        return settings;
    }
    settings.theme = stored["theme"] == "light" ? ThemeKind::Light : ThemeKind::Dark;
    settings.font_size = std::clamp(stored["font_size"].toInt(settings.font_size), Settings::least_font_size,
                                    Settings::greatest_font_size);
    settings.wrap_lines = stored["wrap_lines"].toBool(settings.wrap_lines);
    for (const QJsonValue file : stored["recent_files"].toArray()) {
        if (file.isString()) {
            settings.recent_files << file.toString();
        }
    }
    settings.course_folder = stored["course_folder"].toString();
    settings.code = code_choices_in(stored["code"].toObject());
    settings.geometry = from_base64(stored["geometry"]);
    for (const QJsonValue splitter : stored["splitters"].toArray()) {
        settings.splitters << from_base64(splitter);
    }
    const QJsonObject sizes = stored["playback_sizes"].toObject();
    for (auto size = sizes.begin(); size != sizes.end(); ++size) {
        settings.playback_sizes[size.key()] = size.value().toString();
    }
    return settings;
}

void save_settings(const QString& path, const Settings& settings) {
    if (read_object(path).value("version").toInt() > settings_version) {
        return;
    }
    QJsonArray splitters;
    for (const QByteArray& state : settings.splitters) {
        splitters << QString::fromLatin1(state.toBase64());
    }
    QJsonObject sizes;
    for (const auto& [document, size] : settings.playback_sizes.asKeyValueRange()) {
        sizes[document] = size;
    }
    const QJsonObject stored{{"version", settings_version},
                             {"theme", settings.theme == ThemeKind::Light ? "light" : "dark"},
                             {"font_size", settings.font_size},
                             {"wrap_lines", settings.wrap_lines},
                             {"recent_files", QJsonArray::fromStringList(settings.recent_files)},
                             {"course_folder", settings.course_folder},
                             {"geometry", QString::fromLatin1(settings.geometry.toBase64())},
                             {"splitters", splitters},
                             {"playback_sizes", sizes},
                             {"code", to_json(settings.code)}};
    QDir().mkpath(QFileInfo(path).path());
    write_text_file(path, {QString::fromUtf8(QJsonDocument(stored).toJson())});
}

} // namespace lw
