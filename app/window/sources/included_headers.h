#pragma once

#include <QString>

#include <map>
#include <string>

namespace lw {

/// The texts of the files that `text` includes, directly or not, each once and before those that need it.
/// `files` are by path. It goes by their names alone, since a text that is being typed cannot be preprocessed.
QString included_headers(const QString& text, std::map<std::string, QString> files);

} // namespace lw
