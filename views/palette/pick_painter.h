#pragma once

#include "views/palette/pick_rows.h"

#include <QRect>
#include <QStringList>

class QPainter;

namespace lw {

inline constexpr int preview_lines = 3;
inline constexpr int preview_line_height = 17;

/// `group_width` is that of the column of groups, or 0 for none.
void paint_pick_line(QPainter& painter, const QRect& box, const PickRow& row, const PickLine& line, int group_width,
                     bool is_current);
/// Over the figures of the lines, which are as wide as `box`.
void paint_pick_heading(QPainter& painter, const QRect& box, const QString& heading, const QStringList& columns);
/// The row's remark, and as much of its preview as fits.
void paint_pick_preview(QPainter& painter, const QRect& box, const PickRow& row);

} // namespace lw
