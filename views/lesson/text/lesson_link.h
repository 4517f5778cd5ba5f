#pragma once

#include <QString>

namespace lw {

/// What a link in a lesson's text does. docs/lessons.md lists them.
struct LessonLink {
    enum class Kind : uint8_t { Try, Race, Play, Show, Overlay, Web, Unknown };

    Kind kind = Kind::Unknown;
    /// The name after the colon, or the whole address of a web page.
    QString target;

    bool operator==(const LessonLink&) const = default;
};

LessonLink parse_lesson_link(const QString& address);
/// The name of the icon that stands before it.
QString icon_of(const LessonLink& link);
/// What a click will do.
QString tooltip_of(const LessonLink& link);

} // namespace lw
