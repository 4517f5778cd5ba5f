#include "views/lesson/text/lesson_link.h"

#include <QUrl>

namespace lw {
namespace {

struct LinkScheme {
    const char* name;
    LessonLink::Kind kind;
    const char* icon_name;
    /// With `%1` for the target, if it names that.
    const char* tooltip;
};

constexpr LinkScheme link_schemes[] = {
    {"try", LessonLink::Kind::Try, "pencil-square", "Puts this in the editor. Ctrl+Z brings your text back."},
    {"race", LessonLink::Kind::Race, "layout-split", "Plays your schedule and this one side by side"},
    {"play", LessonLink::Kind::Play, "play-circle", "Plays your schedule from the start"},
    {"show", LessonLink::Kind::Show, "eye", "Brings the pane '%1' forward"},
    {"overlay", LessonLink::Kind::Overlay, "layers", "Colours the playback by %1"},
    {"https", LessonLink::Kind::Web, "box-arrow-up-right", "Opens %1 in your browser"},
    {"http", LessonLink::Kind::Web, "box-arrow-up-right", "Opens %1 in your browser"},
};

const LinkScheme* scheme_of(LessonLink::Kind kind) {
    for (const LinkScheme& scheme : link_schemes) {
        if (scheme.kind == kind) {
            return &scheme;
        }
    }
    return nullptr;
}

} // namespace

LessonLink parse_lesson_link(const QString& address) {
    for (const LinkScheme& scheme : link_schemes) {
        if (address.startsWith(QString(scheme.name) + ':', Qt::CaseInsensitive)) {
            const bool is_web = scheme.kind == LessonLink::Kind::Web;
            return {scheme.kind, is_web ? address : QUrl::fromPercentEncoding(address.section(':', 1).toUtf8())};
        }
    }
    return {LessonLink::Kind::Unknown, address};
}

QString icon_of(const LessonLink& link) {
    const LinkScheme* scheme = scheme_of(link.kind);
    return scheme ? scheme->icon_name : "";
}

QString tooltip_of(const LessonLink& link) {
    const LinkScheme* scheme = scheme_of(link.kind);
    return scheme ? QString(scheme->tooltip).replace("%1", link.target) : QString();
}

} // namespace lw
