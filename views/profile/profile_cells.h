#pragma once

#include "views/profile/profile_rows.h"

#include <QRect>

class QPainter;

namespace lw {

/// Points computed over points needed. Nothing for 0.
void paint_work(QPainter& painter, const QRect& cell, double work);
/// For its tooltip.
QString explain_row(const ProfileRow& row);

} // namespace lw
