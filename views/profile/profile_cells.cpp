#include "views/profile/profile_cells.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/nest.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QPainter>

namespace lw {
namespace {

QString explain_time(const ProfileRow& row) {
    switch (row.kind) {
    case ProfileRow::Kind::Idle:
        return "Threads waiting for work: during serial stages, and for the last tasks of a parallel loop";
    case ProfileRow::Kind::Unattributed:
        return "Time that belongs to no stage: checks, calls, set-up, and the launches and waits of a device";
    case ProfileRow::Kind::Copies:
        return "Copies between host and device, by the device's clock";
    case ProfileRow::Kind::Inlined:
        return QString::fromStdString(row.name + " is inlined into " + list_text(row.consumers) +
                                      ", whose time includes this");
    case ProfileRow::Kind::Heading:
        return {};
    case ProfileRow::Kind::Dispatch:
        return QString::fromStdString("The kernel of " + row.name + ", by the device's clock");
    case ProfileRow::Kind::CopyToDevice:
    case ProfileRow::Kind::CopyToHost:
        return QString::fromStdString("A copy of " + row.name + ": ") + format_bytes(row.bytes) +
               (row.outside_total ? "\nTimed runs find their inputs on the device and leave their outputs there" : "");
    default:
        if (!row.timed_with.empty()) {
            return QString::fromStdString(row.name + " runs in the kernel of " + row.timed_with +
                                          ", which the device times as a whole");
        }
        return QString::fromStdString(row.name) +
               (row.ms > 0 ? ", with the Funcs that are inlined into it" : " is so short that no sample fell in it");
    }
}

QString format_ratio(double factor) {
    return QString::fromStdString(ratio_text(factor));
}

} // namespace

void paint_work(QPainter& painter, const QRect& cell, double work) {
    constexpr double much = 2;
    if (work > 0) {
        write_cell(painter, cell, Qt::AlignRight, format_ratio(work),
                   ui_font(12, work >= much ? QFont::DemiBold : QFont::Normal),
                   work >= much ? theme().warn : theme().muted);
    }
}

QString explain_row(const ProfileRow& row) {
    QString text = explain_time(row);
    if (row.work > 0) {
        text += QString("\nIt computes %1 the points that are needed").arg(format_ratio(row.work));
    }
    if (row.change) {
        text += QString("\nRun in turns: %1 in the baseline, %2 now")
                    .arg(format_time(row.change->before_ms), format_time(row.change->after_ms));
    }
    return text;
}

} // namespace lw
