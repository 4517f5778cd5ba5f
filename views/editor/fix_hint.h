#pragma once

#include <QRect>
#include <QString>

class QPainter;

namespace lw {

inline constexpr const char* fix_keys = "Ctrl+.";

/// Stands after a line, and says what the key for fixes would do to it.
class FixHint {
public:
    /// `room` is the rest of the line's last row. The hint says less if it must, or nothing.
    FixHint(const std::string& replacement, const QRect& room);

    const QRect& box() const { return box_; }
    void paint(QPainter& painter) const;

private:
    QString words_;
    QRect box_;
};

} // namespace lw
