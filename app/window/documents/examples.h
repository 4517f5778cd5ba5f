#pragma once

#include <QStringList>

namespace lw {

/// The file names of the examples that are built into the program, in alphabetical order.
QStringList example_names();
QString example_text(const QString& name);
/// Its first line, which is a comment.
QString example_summary(const QString& name);

/// What the window opens when it is given no file.
constexpr const char* default_example = "corners.cpp";
/// What a new document starts as.
constexpr const char* starter_example = "first_blur.cpp";

} // namespace lw
