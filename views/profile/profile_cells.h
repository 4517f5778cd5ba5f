#pragma once

#include "views/profile/profile_rows.h"

#include <QFont>
#include <QRect>

class QPainter;

namespace lw {

/// Points computed over points needed. Nothing for 0.
void paint_work(QPainter& painter, const QRect& cell, double work);
/// An arrow and a factor, or "within noise".
void paint_change(QPainter& painter, const QRect& cell, const std::optional<TimeChange>& change, QFont::Weight weight);
/// For its tooltip.
QString explain_row(const ProfileRow& row);

} // namespace lw
