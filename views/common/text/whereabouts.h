#pragma once

#include "engine/base/source.h"

#include <QFileInfo>

namespace lw {

/// "line 51", or in another file than the document's own, "common.h:12". Empty for no span.
inline QString format_whereabouts(Span span, const Sources& sources) {
    if (!span) {
        return {};
    }
    const int line = sources[span.file].position(span.begin).line;
    if (span.file == FileId{0}) {
        return QString("line %1").arg(line);
    }
    return QFileInfo(QString::fromStdString(sources[span.file].path())).fileName() + ':' + QString::number(line);
}

} // namespace lw
