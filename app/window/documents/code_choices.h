#pragma once

#include "engine/export/code/code_export.h"

#include <QMap>
#include <QString>

namespace lw {

/// What was last chosen for exported code.
struct CodeChoices {
    /// As they were typed. One that is empty has its default.
    struct OfDocument {
        QString name;
        QString target;
        QString folder;

        bool operator==(const OfDocument&) const = default;
    };

    /// The language of the Export pane.
    CodeFormat shown = CodeFormat::C;
    CodeFormat format = CodeFormat::C;
    CodeForm form = CodeForm::Library;
    /// By the document's path, or else its name.
    QMap<QString, OfDocument> documents;

    bool operator==(const CodeChoices&) const = default;
};

} // namespace lw
