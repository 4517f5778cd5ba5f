#pragma once

#include "engine/ir/scalar.h"

#include <QFont>

namespace lw::board {

/// A font, as data that is cheap to copy.
struct Face {
    int pixels = 11;
    bool code = false;
    bool bold = false;

    QFont font() const;
    double width_of(const QString& text) const;
    /// Shortened in the middle or at the end.
    QString elided(const QString& text, double width, Qt::TextElideMode cut = Qt::ElideRight) const;

    auto operator<=>(const Face&) const = default;
};

constexpr Face note_face{11};
constexpr Face strong_face{11, false, true};
constexpr Face axis_face{10, true};
constexpr Face code_face{11, true};

/// In at most that many characters: "219", "0.53", "12k", "1e-5". Empty if too little of it would be left.
QString short_value(Scalar value, int characters);

} // namespace lw::board
