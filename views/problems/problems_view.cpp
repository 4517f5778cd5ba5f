#include "views/problems/problems_view.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/whereabouts.h"

#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace lw {
namespace {

enum class RowKind { Error, Warning, Notice, Note, Fix, Why, Project };

constexpr int kind_role = Qt::UserRole;
constexpr int where_role = Qt::UserRole + 1;

struct RowLook {
    const char* icon_name;
    QColor Theme::* icon_color;
    QColor Theme::* text_color;
    int indent;
};

RowLook look_of(const QModelIndex& index) {
    constexpr std::array<RowLook, 8> looks{{
        {"x-circle-fill", &Theme::bad, &Theme::text, 0},
        {"exclamation-triangle-fill", &Theme::warn, &Theme::text, 0},
        {"info-circle", &Theme::accent, &Theme::muted, 0},
        {"arrow-return-right", &Theme::edge, &Theme::muted, 22},
        {"wrench-adjustable", &Theme::accent, &Theme::accent, 22},
        {"eye", &Theme::accent, &Theme::accent, 22},
        {"gear", &Theme::accent, &Theme::accent, 22},
        {"terminal", &Theme::muted, &Theme::muted, 0},
    }};
    return looks.at(index.data(kind_role).toInt());
}

RowKind kind_of(Severity severity) {
    if (severity == Severity::Notice) {
        return RowKind::Notice;
    }
    return severity == Severity::Error ? RowKind::Error : RowKind::Warning;
}

/// An icon, the message wrapped to the view's width, and the line at the right.
class ProblemDelegate : public QStyledItemDelegate {
public:
    explicit ProblemDelegate(QListWidget* view) : QStyledItemDelegate(view), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override {
        const QRect room = text_box(QRect(0, 0, view_->viewport()->width(), 0), index);
        const QRect needed = QFontMetrics(ui_font()).boundingRect(room, Qt::TextWordWrap, index.data().toString());
        return {0, needed.height() + 2 * margin_of(index)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const RowLook look = look_of(index);
        const QRect row = option.rect;
        const int margin = margin_of(index);
        if (option.state.testFlag(QStyle::State_Selected)) {
            paint_selected_row(*painter, row);
        } else if (option.state.testFlag(QStyle::State_MouseOver)) {
            painter->fillRect(row, theme().raised);
        }
        paint_icon(*painter, QRect(metrics::padding + look.indent, row.top() + margin, metrics::icon, metrics::icon),
                   look.icon_name, theme().*look.icon_color);
        painter->setFont(ui_font());
        painter->setPen(theme().*look.text_color);
        painter->drawText(text_box(row, index), Qt::TextWordWrap, index.data().toString());
        painter->setPen(theme().accent);
        painter->drawText(row.adjusted(0, margin, -metrics::padding, 0), Qt::AlignRight,
                          index.data(where_role).toString());
    }

private:
    /// Notes and fixes sit close, so that each problem reads as one.
    static int margin_of(const QModelIndex& index) { return look_of(index).indent > 0 ? 2 : 4; }

    static QRect text_box(const QRect& row, const QModelIndex& index) {
        const int where = QFontMetrics(ui_font()).horizontalAdvance(index.data(where_role).toString());
        return row.adjusted(metrics::padding + look_of(index).indent + metrics::icon + metrics::gap, margin_of(index),
                            -where - 2 * metrics::padding, 0);
    }

    QListWidget* view_;
};

} // namespace

ProblemsView::ProblemsView() {
    setAccessibleName("Problems");
    setItemDelegate(new ProblemDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setViewportMargins(0, 4, 0, 0);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setWordWrap(true);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::clicked, this, &ProblemsView::choose);
    connect(this, &QListWidget::activated, this, &ProblemsView::choose);
}

void ProblemsView::set_problems(const std::vector<Diagnostic>& problems, const Sources& sources) {
    clear();
    targets_.clear();
    const auto add = [&](RowKind kind, const std::string& message, Target target) {
        auto* item = new QListWidgetItem(QString::fromStdString(message).trimmed());
        item->setData(kind_role, static_cast<int>(kind));
        item->setData(where_role, format_whereabouts(target.span, sources));
        addItem(item);
        targets_.push_back(std::move(target));
    };
    std::vector<Diagnostic> worst_first = problems;
    std::ranges::stable_sort(worst_first, {}, [](const Diagnostic& problem) {
        return std::tuple(problem.severity, problem.span.file, problem.span.begin);
    });
    for (const Diagnostic& problem : worst_first) {
        const auto fix = problem.repair && problem.repair->span ? problem.repair : std::nullopt;
        add(kind_of(problem.severity), problem.message, {problem.span, fix});
        for (const Diagnostic::Note& note : problem.notes) {
            add(RowKind::Note, note.message, {note.span, fix});
        }
        if (fix) {
            add(RowKind::Fix, "Apply fix: " + format_fix(fix->replacement).toStdString(), {{}, fix, true});
        }
        if (problem.severity == Severity::Error && can_show_why && can_show_why(problem)) {
            add(RowKind::Why, "Show why, on the grid", {.fix = fix, .shows_why = true});
        }
        if (is_about_project && is_about_project(problem)) {
            add(RowKind::Project, "Open the project settings", {.fix = fix, .to_mend = problem});
        }
    }
}

std::optional<Diagnostic::Fix> ProblemsView::current_fix() const {
    return currentRow() < 0 ? std::nullopt : targets_.at(currentRow()).fix;
}

void ProblemsView::choose(const QModelIndex& index) {
    const Target target = targets_.at(index.row());
    if (target.applies_fix) {
        emit fix_chosen(*target.fix);
    } else if (target.shows_why) {
        emit why_chosen();
    } else if (target.to_mend) {
        emit project_chosen(*target.to_mend);
    } else if (target.span) {
        emit span_chosen(target.span);
    }
}

} // namespace lw
