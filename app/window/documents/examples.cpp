#include "app/window/documents/examples.h"

#include "app/window/documents/text_file.h"

#include <QDir>

namespace lw {

QStringList example_names() {
    return QDir(":/examples").entryList(QDir::Files, QDir::Name);
}

QString example_text(const QString& name) {
    return read_text_file(":/examples/" + name).text;
}

QString example_summary(const QString& name) {
    return example_text(name).section('\n', 0, 0).section("//", 1).trimmed();
}

} // namespace lw
