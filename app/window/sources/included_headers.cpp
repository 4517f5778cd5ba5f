#include "app/window/sources/included_headers.h"

#include <QRegularExpression>

#include <algorithm>

namespace lw {
namespace {

/// Those that it has taken leave `files`.
QString take_headers(const QString& text, std::map<std::string, QString>& files) {
    static const QRegularExpression include(R"(^[ \t]*#[ \t]*include[ \t]*["<](?:\.\.?/)*([^">\n]+))",
                                            QRegularExpression::MultilineOption);
    QString all;
    for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
        const std::string ending = '/' + match.captured(1).toStdString();
        const auto file =
            std::ranges::find_if(files, [&](const auto& any) { return ('/' + any.first).ends_with(ending); });
        if (file != files.end()) {
            const QString header = files.extract(file).mapped();
            all += take_headers(header, files);
            all += header + '\n';
        }
    }
    return all;
}

} // namespace

QString included_headers(const QString& text, std::map<std::string, QString> files) {
    return files.empty() ? QString() : take_headers(text, files);
}

} // namespace lw
