#pragma once

#include <QString>

namespace lw {

/// One of the engine's messages, with a capital and a full stop.
inline QString as_sentence(const std::string& message) {
    QString text = QString::fromStdString(message);
    if (text.isEmpty()) {
        return text;
    }
    // A name such as arm-64-linux keeps its spelling.
    const bool is_word = !text.section(' ', 0, 0).contains('-');
    return (is_word ? text.first(1).toUpper() + text.mid(1) : text) + (text.endsWith('?') ? "" : ".");
}

} // namespace lw
